#pragma once

#include <string>
#include <vector>

#include "base/json_fwd.hpp"
#include "model/config.hpp"

namespace ibguard::render {

// The keys that `ibguard learn` states, with values as ibguard.toml spells them.
Json profiles_as_json(const std::vector<NodeProfile>& profiles);
std::string profiles_as_toml(const std::vector<NodeProfile>& profiles);

}  // namespace ibguard::render
