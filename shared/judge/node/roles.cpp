#include "judge/node/roles.hpp"

#include <algorithm>

#include "judge/node/expectation.hpp"
#include "judge/node/identity.hpp"

namespace ibguard::judge {
namespace {

bool is_listed(const std::optional<std::vector<std::string>>& patterns, const PortIdentity& port) {
  return patterns && names_port(*patterns, port);
}

// With the stated number of ports at the stated rate, slower ones are there for something else.
void set_aside_slow_extras(const NodeProfile& profile, std::vector<PortSnapshot>& ports) {
  if (!profile.ports || std::ranges::count_if(ports, [&](const PortSnapshot& port) {
                          return counts_for(profile, port);
                        }) < *profile.ports) {
    return;
  }
  for (PortSnapshot& port : ports) {
    if (port.role == PortRole::compute && port.usable() && !counts_for(profile, port) &&
        !is_listed(profile.devices, port.id)) {
      port.role = PortRole::other;
    }
  }
}

}  // namespace

Roles::Roles(const NodeProfile& profile, const NodeSnapshot& snapshot,
             const std::optional<Baseline>& baseline)
    : profile_(profile) {
  const auto outranks_ethernet = [this](const PortIdentity& id) {
    return id.link_layer != LinkLayer::ethernet &&
           stated_role(id).value_or(PortRole::compute) == PortRole::compute;
  };
  for (const PortSnapshot& port : snapshot.ports) {
    const bool linked = port.active() || port.awaits_subnet_manager();
    if (linked && !port.management && !port.virtual_function && outranks_ethernet(port.id)) {
      ethernet_is_compute_ = false;
    }
  }
  if (baseline && std::ranges::any_of(baseline->ports, outranks_ethernet, &BaselinePort::id)) {
    ethernet_is_compute_ = false;
  }
}

std::optional<PortRole> Roles::stated_role(const PortIdentity& port) const {
  if (is_listed(profile_.ignore, port)) return PortRole::ignore;
  if (is_listed(profile_.storage, port)) return PortRole::storage;
  if (profile_.ports == 0) return PortRole::ignore;
  if (is_listed(profile_.compute, port) || is_listed(profile_.devices, port)) {
    return PortRole::compute;
  }
  return std::nullopt;
}

PortRole Roles::of(const PortIdentity& port) const {
  if (const auto stated = stated_role(port)) return *stated;
  if (profile_.compute) return PortRole::other;
  const bool compute = profile_.link_layer
                           ? port.link_layer == profile_.link_layer
                           : port.link_layer != LinkLayer::ethernet || ethernet_is_compute_;
  return compute ? PortRole::compute : PortRole::other;
}

PortRole Roles::of(const PortSnapshot& port) const {
  if (!port.management && !port.virtual_function) return of(port.id);
  return stated_role(port.id).value_or(PortRole::ignore);
}

void assign_roles(const NodeProfile& profile, const std::optional<Baseline>& baseline,
                  NodeSnapshot& snapshot) {
  const Roles roles(profile, snapshot, baseline);
  for (PortSnapshot& port : snapshot.ports) port.role = roles.of(port);
  set_aside_slow_extras(profile, snapshot.ports);
}

std::vector<ComputePort> compute_ports(const NodeProfile& profile, const NodeSnapshot& snapshot) {
  std::vector<ComputePort> ports;
  for (const PortSnapshot& port : snapshot.ports) {
    const auto verbs = snapshot.verbs.find(port.id.device);
    const bool opens = verbs == snapshot.verbs.end() ||
                       verbs->second.failed_at == VerbsAccess::Step::ok ||
                       verbs->second.inconclusive();
    if (port.role != PortRole::compute || !port.usable() || !opens) continue;

    ComputePort& compute = ports.emplace_back(as_compute_port(port));
    if (!profile.rails) continue;
    for (const auto& [pattern, rail] : *profile.rails) {
      if (names_port(pattern, port.id)) compute.rail = rail;
    }
  }
  return ports;
}

bool expects_rdma(const NodeProfile& profile, const NodeSnapshot& snapshot,
                  const std::optional<Baseline>& baseline) {
  if (profile.ports) return *profile.ports > 0;
  if (profile.devices && !profile.devices->empty()) return true;
  const Roles roles(profile, snapshot, baseline);
  const auto linked = [](const PortSnapshot& port) {
    return port.role == PortRole::compute && (port.usable() || port.awaits_subnet_manager());
  };
  const auto remembered = [&](const BaselinePort& port) {
    return roles.of(port.id) == PortRole::compute;
  };
  return std::ranges::any_of(snapshot.ports, linked) ||
         (baseline && std::ranges::any_of(baseline->ports, remembered));
}

}  // namespace ibguard::judge
