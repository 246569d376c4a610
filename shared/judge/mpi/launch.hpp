#pragma once

#include <optional>

#include "model/finding.hpp"
#include "model/mpi.hpp"

// Faults that break a job whatever its transport settings are.
namespace ibguard::judge {

std::optional<Finding> check_launcher(const MpiSnapshot& snapshot);
std::optional<Finding> check_task_memlock(const MpiSnapshot& snapshot);

}  // namespace ibguard::judge
