#include <algorithm>

#include "base/units.hpp"
#include "judge/node/checks.hpp"
#include "judge/node/identity.hpp"
#include "model/findings_guard.hpp"
#include "model/findings_node.hpp"

namespace ibguard::judge {
namespace {

std::string describe_silence(const SilentAdapter& adapter) {
  return adapter.driver.empty() ? "no driver" : adapter.driver + " gives no port";
}

// Its own name may by now belong to another device, so the slot is given too.
Finding report_lost_port(const NodeCase& node, const NodeCase::Lost& lost) {
  const PortIdentity& id = lost.port.id;
  const auto& silent = node.snapshot.silent_adapters;
  const auto on_bus = std::ranges::find(silent, id.pci_address, &SilentAdapter::pci_address);
  std::string found = "no such device";
  if (on_bus != silent.end()) {
    found = fmt::format("{} at {}", describe_silence(*on_bus), id.pci_address);
  } else if (!id.pci_address.empty()) {
    found = "no device at " + id.pci_address;
  }
  const Finding finding = make_finding(findings::kAdapterMissing, id.name, found, "ACTIVE");
  return lost.role == PortRole::other ? at_most(Severity::warn, finding) : finding;
}

// Says what there is, since nothing tells what is missing.
Finding report_shortfall(const NodeCase& node) {
  std::vector<std::string> others;
  int working = 0;
  for (const PortCase& entry : node.ports) {
    const PortSnapshot& port = entry.port;
    if (counts_for(node.profile, port)) {
      ++working;
    } else if (!port.active()) {
      others.push_back(port.id.name + " " + port.state);
    } else {
      others.push_back(fmt::format("{} {} {}", port.id.name, name_of(port.id.link_layer),
                                   format_rate(port.rate_gbps)));
    }
  }
  for (const SilentAdapter& adapter : node.snapshot.silent_adapters) {
    if (!adapter.ethernet) others.push_back(adapter.pci_address + " " + describe_silence(adapter));
  }
  const std::string beside = others.empty() ? "" : fmt::format(" ({})", fmt::join(others, ", "));
  const auto& layer = node.profile.link_layer;
  return make_finding(
      findings::kTooFewPorts, "ports", fmt::format("{} working{}", working, beside),
      fmt::format("{}{}{}", *node.profile.ports, layer ? " " : "", layer ? name_of(*layer) : ""));
}

std::string list_devices(const NodeSnapshot& snapshot) {
  std::vector<std::string> names;
  for (const PortSnapshot& port : snapshot.ports) {
    if (names.empty() || names.back() != port.id.device) names.push_back(port.id.device);
  }
  return names.empty() ? "no device" : fmt::format("only {}", fmt::join(names, ","));
}

bool is_unexplained(const NodeCase& node, const SilentAdapter& adapter) {
  const auto is_lost = [&](const NodeCase::Lost& lost) {
    return lost.port.id.pci_address == adapter.pci_address;
  };
  const bool ignored =
      node.profile.ignore && names_port(*node.profile.ignore, {.pci_address = adapter.pci_address});
  return !adapter.ethernet && !ignored && node.profile.ports != 0 &&
         node.unexplained_shortfall == 0 && std::ranges::none_of(node.lost, is_lost);
}

// A mistyped name must not quietly turn a node into one without RDMA.
std::optional<Finding> check_profile_matches(const NodeCase& node) {
  const NodeProfile& profile = node.profile;
  const bool by_name = profile.compute && !profile.compute->empty();
  if (profile.ports || !(by_name || profile.link_layer) || !node.lost.empty()) return std::nullopt;
  std::vector<std::string> left_out;
  for (const PortCase& entry : node.ports) {
    const PortSnapshot& port = entry.port;
    if (port.role == PortRole::compute) return std::nullopt;
    if (port.role != PortRole::other || !port.usable()) continue;
    left_out.push_back(fmt::format("{} {}", port.id.name, name_of(port.id.link_layer)));
  }
  if (left_out.empty()) return std::nullopt;
  return make_finding(findings::kProfileUnmatched, "profile",
                      fmt::format("{}", fmt::join(left_out, ", ")),
                      by_name ? fmt::format("{}", fmt::join(*profile.compute, ", "))
                              : std::string(name_of(*profile.link_layer)));
}

std::string format_outfit(const Outfit& outfit) {
  return fmt::format("{} at {}", outfit.ports, format_rate(outfit.min_rate_gbps));
}

}  // namespace

std::vector<Finding> check_presence(const NodeCase& node) {
  std::vector<Finding> found;
  found.reserve(node.snapshot.unreadable_devices.size());
  for (const std::string& device : node.snapshot.unreadable_devices) {
    found.push_back(make_finding(findings::kUnchecked, device, "its ports cannot be listed"));
  }
  if (!found.empty()) return found;

  for (const NodeCase::Lost& lost : node.lost) found.push_back(report_lost_port(node, lost));
  for (const std::string& name : node.lost_by_name) {
    found.push_back(make_finding(findings::kAdapterMissing, name, list_devices(node.snapshot)));
  }
  if (node.unexplained_shortfall > 0) found.push_back(report_shortfall(node));
  if (const auto unmatched = check_profile_matches(node)) found.push_back(*unmatched);
  for (const SilentAdapter& adapter : node.snapshot.silent_adapters) {
    if (!is_unexplained(node, adapter)) continue;
    found.push_back(
        make_finding(findings::kAdapterSilent, adapter.pci_address, describe_silence(adapter)));
  }
  return found;
}

std::optional<Finding> check_like_nodes(const NodeCase& node) {
  const auto& usual = node.memory.history.like_nodes;
  if (!usual || node.accepted() || node.profile_states_ports()) return std::nullopt;

  // Both now and in the baseline: a loss since then is a finding of its own.
  Outfit own = node.memory.baseline ? outfit_of(*node.memory.baseline) : Outfit{};
  const auto working = std::ranges::count_if(
      node.ports, [](const PortCase& entry) { return counts_for({}, entry.port); });
  own.ports = std::max(own.ports, static_cast<int>(working));
  const bool slower = !node.profile.min_rate && own.min_rate_gbps < usual->min_rate_gbps;
  if (own.ports >= usual->ports && !slower) return std::nullopt;
  return make_finding(findings::kUnlikeItsPeers, "ports", format_outfit(own),
                      format_outfit(*usual));
}

}  // namespace ibguard::judge
