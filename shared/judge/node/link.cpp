#include <algorithm>

#include "base/units.hpp"
#include "judge/node/checks.hpp"
#include "model/findings_guard.hpp"
#include "model/findings_node.hpp"

namespace ibguard::judge {
namespace {

Finding report_unusable(const PortSnapshot& port) {
  const std::string& name = port.id.name;
  if (port.awaits_subnet_manager() && port.id.link_layer == LinkLayer::infiniband) {
    return make_finding(findings::kNoSubnetManager, name, port.state, "ACTIVE");
  }
  if (!port.active()) {
    const bool informative = !port.phys_state.empty() && port.phys_state != "LinkUp";
    return make_finding(findings::kPortDown, name, informative ? port.phys_state : port.state,
                        "ACTIVE");
  }
  if (port.has_gid == false) return make_finding(findings::kNoGid, name, "an empty table");
  return make_finding(findings::kNoPkey, name, "an empty table");
}

// A port that nothing requires never drains its node, but some states are no spare's.
std::optional<Finding> check_unrequired(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  if (entry.accepted_spare || entry.training) return std::nullopt;
  if (node.profile_states_ports() && node.unexplained_shortfall == 0) return std::nullopt;

  if (port.awaits_subnet_manager()) {
    Finding finding = report_unusable(port);
    finding.fault = Fault::fabric;
    return finding;
  }
  if (port.active()) {
    // The planes of a multi-plane adapter that carry no data have no address.
    const bool sibling_works = std::ranges::any_of(node.ports, [&](const PortCase& other) {
      return other.port.id.device == port.id.device && other.port.usable();
    });
    if (sibling_works) return std::nullopt;
    return at_most(Severity::warn, report_unusable(port));
  }
  if (!port.has_lid) return std::nullopt;
  return make_finding(findings::kPortWasUp, port.id.name, port.phys_state, "ACTIVE");
}

std::string format_link(double gbps, int lanes) {
  return fmt::format("{} ({}X)", format_rate(gbps), lanes);
}

std::optional<Finding> compare_rate_with_siblings(const NodeCase& node, const PortSnapshot& port) {
  int faster = 0;
  int others = 0;
  double fastest = 0;
  for (const PortSnapshot* sibling : siblings_of(node, port)) {
    ++(sibling->rate_gbps > port.rate_gbps ? faster : others);
    fastest = std::max(fastest, sibling->rate_gbps);
  }
  if (faster < others) return std::nullopt;
  return make_finding(findings::kSlowerThanSiblings, port.id.name, format_rate(port.rate_gbps),
                      format_rate(fastest));
}

}  // namespace

std::vector<const PortSnapshot*> siblings_of(const NodeCase& node, const PortSnapshot& port) {
  std::vector<const PortSnapshot*> siblings;
  for (const PortCase& entry : node.ports) {
    const PortSnapshot& other = entry.port;
    if (other.usable() && other.model == port.model && other.role == port.role &&
        other.id.link_layer == port.id.link_layer) {
      siblings.push_back(&other);
    }
  }
  return siblings;
}

std::optional<Finding> check_state(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  if (port.state.empty()) {
    if (!entry.required && node.memory.baseline && !node.memory.baseline->ports.empty()) return {};
    return make_finding(findings::kUnchecked, port.id.name, "its state cannot be read");
  }
  if (!entry.required) return check_unrequired(node, entry);

  const Finding finding = report_unusable(port);
  if (!entry.training) return finding;
  return make_finding(findings::kPortTraining, port.id.name, finding.found, finding.expected);
}

std::optional<Finding> check_link_layer(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  LinkLayer wanted = LinkLayer::unknown;
  if (entry.required && entry.baseline != nullptr) wanted = entry.baseline->id.link_layer;
  if (node.profile.link_layer && port.role == PortRole::compute) wanted = *node.profile.link_layer;
  // An unreadable link layer reads as unknown too.
  if (wanted == LinkLayer::unknown || port.id.link_layer == LinkLayer::unknown ||
      port.id.link_layer == wanted) {
    return std::nullopt;
  }
  return make_finding(findings::kLinkLayer, port.id.name, std::string(name_of(port.id.link_layer)),
                      std::string(name_of(wanted)));
}

std::optional<Finding> check_rate(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  const bool stated = node.profile.min_rate && port.role == PortRole::compute;
  const BaselinePort* known = entry.baseline;
  if (known != nullptr && known->id.link_layer != port.id.link_layer) known = nullptr;
  const double wanted = stated ? *node.profile.min_rate : known != nullptr ? known->rate_gbps : 0;
  if (port.rate_gbps == 0) {
    if (wanted == 0) return std::nullopt;
    return make_finding(findings::kUnchecked, port.id.name, "its rate cannot be read");
  }

  // On Ethernet the kernel makes the lanes up from the speed.
  const bool has_lanes = port.fabric == RdmaFabric::infiniband && port.lanes > 0;
  const int wanted_lanes = known != nullptr ? known->lanes : 0;
  if (port.rate_gbps < wanted) {
    if (has_lanes && (port.lanes == 1 || port.lanes < wanted_lanes)) {
      return make_finding(findings::kLinkNarrow, port.id.name,
                          format_link(port.rate_gbps, port.lanes), format_rate(wanted));
    }
    return make_finding(findings::kLinkSlow, port.id.name, format_rate(port.rate_gbps),
                        format_rate(wanted));
  }
  if (stated || (node.accepted() && known != nullptr)) return std::nullopt;
  if (has_lanes && port.lanes == 1) {
    return at_most(Severity::warn, make_finding(findings::kLinkNarrow, port.id.name,
                                                format_link(port.rate_gbps, 1), "2X or more"));
  }
  return port.role == PortRole::compute ? compare_rate_with_siblings(node, port) : std::nullopt;
}

std::optional<Finding> check_membership(const NodeCase& /*node*/, const PortCase& entry) {
  const Membership membership = entry.port.membership;
  if (entry.port.role != PortRole::compute ||
      (membership != Membership::limited && membership != Membership::full_at_later_index)) {
    return std::nullopt;
  }
  return make_finding(findings::kPkeyIndex, entry.port.id.name,
                      membership == Membership::limited
                          ? "no full membership at all"
                          : "a full membership only at a later index");
}

std::optional<Finding> check_ipoib(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  if (node.profile.ipoib != true || port.role != PortRole::compute || port.ipoib_state.empty() ||
      port.ipoib_state == "up" || port.ipoib_state == "unknown") {
    return std::nullopt;
  }
  return make_finding(findings::kIpoibDown, port.id.name,
                      std::string(trim(port.id.netdev + " " + port.ipoib_state)), "up");
}

}  // namespace ibguard::judge
