#pragma once

#include <cstdint>
#include <string>

#include "base/result.hpp"
#include "model/job.hpp"

namespace ibguard::flows {

// Root's folder for a job on this node, which all can read. The prolog makes it, with the run's
// note inside, and the epilog removes it.
std::string job_directory(std::uint32_t job);

Status write_run_note(const RunNote& note);

// ENOENT where no prolog guarded this job here.
Result<RunNote> read_run_note(std::uint32_t job);

}  // namespace ibguard::flows
