#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/baseline.hpp"
#include "model/config.hpp"

namespace ibguard::judge {

// One profile for each group of nodes with equal compute ports, the largest group first. Every
// node meets the profile that it is given.
std::vector<NodeProfile> learn_profiles(const std::map<std::string, Baseline>& baselines);

}  // namespace ibguard::judge
