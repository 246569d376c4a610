#pragma once

#include <optional>
#include <span>

#include "model/config.hpp"
#include "model/job.hpp"

namespace ibguard::judge {

// The finding, if none of a node's working compute ports satisfies the job's --require-ib.
std::optional<Finding> check_requirement(std::span<const ComputePort> ports,
                                         const JobOptions& options, const Config& config);

}  // namespace ibguard::judge
