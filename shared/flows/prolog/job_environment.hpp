#pragma once

#include "base/result.hpp"
#include "model/job.hpp"

namespace ibguard::flows {

// The run as slurmd describes it to a prolog, with nothing checked yet.
Result<RunNote> run_from_environment();

}  // namespace ibguard::flows
