#include "model/config.hpp"

namespace ibguard {

Mode mode_of(const Config& config, std::string_view node) {
  Mode mode = config.mode;
  for (const NodeProfile& profile : config.nodes) {
    if (profile.mode && (!profile.match || profile.match->contains(node))) mode = *profile.mode;
  }
  return mode;
}

void override_severities(const Config& config, std::vector<Finding>& findings) {
  for (Finding& finding : findings) {
    const auto chosen = config.severity.find(finding.code);
    if (chosen != config.severity.end()) finding.severity = chosen->second;
  }
}

}  // namespace ibguard
