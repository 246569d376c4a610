#pragma once

#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::slurm {

// Those of this process's variables that say where Slurm's config is, as NAME=value.
std::vector<std::string> conf_environment();

// The output of one of Slurm's commands, such as {"squeue", "-h"}. If it fails, the error is what
// it said. Of the caller's environment it gets only those, since SQUEUE_FORMAT and its like
// change what it prints. Times are printed as seconds since the epoch.
Result<std::string> run(std::vector<std::string> argv, Deadline deadline);

Status scontrol(std::vector<std::string> arguments, Deadline deadline);

}  // namespace ibguard::slurm
