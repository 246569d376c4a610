#include "judge/node/expectation.hpp"

#include <algorithm>

#include "judge/node/identity.hpp"
#include "judge/node/roles.hpp"

namespace ibguard::judge {
namespace {

// One working port satisfies a device's name, so an adapter's spare port stays a spare.
void require_named_devices(NodeCase& node) {
  for (const std::string& name : *node.profile.devices) {
    const auto is_named = [&](const PortSnapshot& port) { return names_port(name, port.id); };
    if (std::ranges::none_of(node.snapshot.ports, is_named)) node.lost_by_name.push_back(name);

    std::vector<PortCase*> named;
    for (PortCase& entry : node.ports) {
      if (is_named(entry.port)) named.push_back(&entry);
    }
    const bool any_known = std::ranges::any_of(
        named, [](const PortCase* entry) { return entry->baseline || entry->port.usable(); });
    for (PortCase* entry : named) {
      entry->required |= !any_known || entry->baseline != nullptr || entry->port.usable();
    }
  }
}

// The profile gives only a number. Where it is not met, this finds which ports are meant.
void explain_shortfall(NodeCase& node, const std::vector<NodeCase::Lost>& lost_compute) {
  int shortfall = *node.profile.ports - static_cast<int>(node.lost_by_name.size());
  std::vector<PortCase*> likely;
  std::vector<PortCase*> possible;
  for (PortCase& entry : node.ports) {
    const PortSnapshot& port = entry.port;
    if (counts_for(node.profile, port)) {
      --shortfall;
    } else if (port.role == PortRole::compute) {
      const bool has_been_linked = entry.required || entry.baseline != nullptr || port.has_lid ||
                                   port.active() || port.awaits_subnet_manager();
      (has_been_linked ? likely : possible).push_back(&entry);
    } else if (entry.baseline != nullptr && entry.baseline->compute &&
               entry.baseline->id.link_layer != port.id.link_layer) {
      likely.push_back(&entry);
    }
  }
  if (shortfall <= 0) return;

  for (PortCase* entry : likely) entry->required = true;
  shortfall -= static_cast<int>(likely.size());
  for (const NodeCase::Lost& lost : lost_compute) {
    if (names_port(node.lost_by_name, lost.port.id)) continue;
    node.lost.push_back(lost);
    --shortfall;
  }
  if (shortfall <= 0) return;

  const auto undecided = [](const PortCase* entry) {
    return entry->training || entry->port.state.empty();
  };
  const bool may_yet_be_met = std::ranges::count_if(possible, undecided) >= shortfall;
  if (may_yet_be_met) std::erase_if(possible, std::not_fn(undecided));
  if (may_yet_be_met || std::ssize(possible) <= shortfall) {
    for (PortCase* entry : possible) entry->required = true;
    shortfall -= static_cast<int>(possible.size());
  }
  node.unexplained_shortfall = std::max(shortfall, 0);
}

}  // namespace

bool counts_for(const NodeProfile& profile, const PortSnapshot& port) {
  return port.role == PortRole::compute && port.usable() &&
         (port.rate_gbps == 0 || port.rate_gbps >= profile.min_rate.value_or(0));
}

bool is_training(const PortSnapshot& port, const PortHistory* history, const NodeSnapshot& snapshot,
                 const Config::Check& limits) {
  if (port.usable() || !snapshot.uptime || *snapshot.uptime >= limits.boot_grace) return false;
  if (history != nullptr && history->up_this_boot) return false;
  // RoCE drivers say Disabled until there is a carrier, so there the interface tells.
  return port.phys_state != "Disabled" || port.netdev_enabled;
}

NodeCase make_case(const NodeSnapshot& snapshot, const NodeProfile& profile,
                   const Config::Check& limits, const NodeMemory& memory) {
  static const Baseline kNoBaseline;
  const Baseline& baseline = memory.baseline ? *memory.baseline : kNoBaseline;
  const auto in_baseline = match_ports(snapshot.ports, baseline.ports);
  const auto in_history = match_ports(snapshot.ports, memory.history.ports);
  const auto in_spares = match_ports(snapshot.ports, baseline.spares);

  NodeCase node{snapshot, profile, limits, memory};
  for (size_t i = 0; i < snapshot.ports.size(); ++i) {
    const PortSnapshot& port = snapshot.ports[i];
    if (port.role == PortRole::ignore) continue;
    PortCase entry{port, matched(baseline.ports, in_baseline[i]),
                   matched(memory.history.ports, in_history[i])};
    entry.accepted_spare = in_spares[i] != kNoMatch;
    entry.training = is_training(port, entry.history, snapshot, limits);
    entry.required = entry.baseline != nullptr &&
                     !(port.role == PortRole::compute && node.profile_states_ports());
    node.ports.push_back(entry);
  }

  const Roles roles(profile, snapshot, memory.baseline);
  std::vector<NodeCase::Lost> lost_compute;
  for (size_t i = 0; i < baseline.ports.size(); ++i) {
    const NodeCase::Lost lost{baseline.ports[i], roles.of(baseline.ports[i].id)};
    if (lost.role == PortRole::ignore || std::ranges::count(in_baseline, i) > 0) continue;
    const bool profile_decides = lost.role == PortRole::compute && node.profile_states_ports();
    (profile_decides ? lost_compute : node.lost).push_back(lost);
  }
  if (profile.devices) require_named_devices(node);
  if (profile.ports) explain_shortfall(node, lost_compute);
  return node;
}

}  // namespace ibguard::judge
