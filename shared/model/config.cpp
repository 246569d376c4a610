#include "model/config.hpp"

namespace ibguard {

NodeProfile profile_of(const Config& config, std::string_view node) {
  NodeProfile merged;
  for (const NodeProfile& profile : config.nodes) {
    if (profile.match && !profile.match->contains(node)) continue;
    const auto take = [&](auto... keys) {
      ((profile.*keys ? void(merged.*keys = profile.*keys) : void()), ...);
    };
    take(&NodeProfile::mode, &NodeProfile::ports, &NodeProfile::min_rate, &NodeProfile::link_layer,
         &NodeProfile::pcie, &NodeProfile::ipoib, &NodeProfile::devices, &NodeProfile::compute,
         &NodeProfile::storage, &NodeProfile::ignore, &NodeProfile::rails);
  }
  return merged;
}

Mode mode_of(const Config& config, std::string_view node) {
  return profile_of(config, node).mode.value_or(config.mode);
}

void override_severities(const Config& config, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const auto chosen = config.severity.find(finding.code);
    if (chosen != config.severity.end()) finding.severity = chosen->second;
  }
}

}  // namespace ibguard
