#pragma once

#include <string>

#include "model/job_history.hpp"
#include "render/findings.hpp"

namespace ibguard::render {

// What `ibguard job` prints: the newest run in full, then earlier runs and what was done.
std::string job_history(const JobHistory& history, Colour colour);

}  // namespace ibguard::render
