#include "judge/node/learn.hpp"

#include <algorithm>
#include <set>

namespace ibguard::judge {
namespace {

NodeProfile profile_met_by(const Baseline& baseline) {
  const Outfit outfit = outfit_of(baseline);
  NodeProfile profile{.ports = outfit.ports};
  if (outfit.min_rate_gbps > 0) profile.min_rate = outfit.min_rate_gbps;

  std::set<LinkLayer> layers;
  std::optional<PcieLink> least;
  for (const BaselinePort& port : baseline.ports) {
    if (!port.compute) continue;
    layers.insert(port.id.link_layer);
    least = PcieLink{std::min(port.pcie.speed_gts, least.value_or(port.pcie).speed_gts),
                     std::min(port.pcie.lanes, least.value_or(port.pcie).lanes)};
  }
  if (layers.size() == 1 && *layers.begin() != LinkLayer::unknown) {
    profile.link_layer = *layers.begin();
  }
  if (least && least->known()) profile.pcie = least;
  return profile;
}

}  // namespace

std::vector<NodeProfile> learn_profiles(const std::map<std::string, Baseline>& baselines) {
  struct Group {
    NodeProfile profile;
    std::vector<std::string> nodes;
  };
  const auto stated = [](const NodeProfile& profile) {
    return std::tie(profile.ports, profile.min_rate, profile.link_layer, profile.pcie);
  };
  std::vector<Group> groups;
  for (const auto& [node, baseline] : baselines) {
    const NodeProfile profile = profile_met_by(baseline);
    auto group = std::ranges::find_if(
        groups, [&](const Group& other) { return stated(other.profile) == stated(profile); });
    if (group == groups.end()) group = groups.insert(group, {profile});
    group->nodes.push_back(node);
  }
  std::ranges::stable_sort(groups, std::greater{},
                           [](const Group& group) { return group.nodes.size(); });

  std::vector<NodeProfile> profiles;
  for (Group& group : groups) {
    group.profile.match = HostList::parse(HostList::compress(group.nodes)).value_or(HostList{});
    profiles.push_back(std::move(group.profile));
  }
  return profiles;
}

}  // namespace ibguard::judge
