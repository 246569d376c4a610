#pragma once

#include <string>
#include <vector>

#include "judge/pair/addressing.hpp"

namespace ibguard::judge {

// Pairs two nodes' ports, each at most once: by the site's rail names, else by a subnet that only
// they share, else by guess. A port that the other node has no counterpart for is left out.
std::vector<RailPlan> plan_rails(const Offer& a, const Offer& b, const Config::Pair& settings);

// "mlx5_0 (infiniband, rail a), mlx5_1 (roce)"
std::string describe_ports(const Offer& offer);

}  // namespace ibguard::judge
