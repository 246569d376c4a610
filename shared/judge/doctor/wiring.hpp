#pragma once

#include <vector>

#include "model/config.hpp"
#include "model/wiring.hpp"

namespace ibguard::judge {

// What to add or change. Hosts that share a finding share one entry, whose `node` is their list.
std::vector<Finding> judge_wiring(const Wiring& wiring, const Config& config);

// The part of that which is slurm.conf's alone.
std::vector<Finding> judge_slurm_settings(const Wiring& wiring, const Config& config);

}  // namespace ibguard::judge
