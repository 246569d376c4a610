#include <algorithm>
#include <cctype>

#include "base/units.hpp"
#include "judge/node/checks.hpp"
#include "model/findings_guard.hpp"
#include "model/findings_node.hpp"

namespace ibguard::judge {
namespace {

// Vendors pair 128 Gb/s of raw PCIe with 126 of data, and the like.
constexpr double kPcieTolerance = 0.95;

double port_data_rate_gbps(const PortSnapshot& port) {
  const bool coded_8b10b = port.fabric == RdmaFabric::infiniband &&
                           (port.generation.empty() || port.generation == "SDR" ||
                            port.generation == "DDR" || port.generation == "QDR");
  return port.rate_gbps * (coded_8b10b ? 0.8 : 1);
}

// What this card in this slot is known to be capable of.
PcieLink possible_link(const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  PcieLink possible = port.pcie;
  if (port.pcie_slot.known()) {
    possible = {std::min(port.pcie_card.speed_gts, port.pcie_slot.speed_gts),
                std::min(port.pcie_card.lanes, port.pcie_slot.lanes)};
  } else if (port.pcie_card.known()) {
    // A card newer than its host is common; one in too narrow a slot is not.
    possible.lanes = port.pcie_card.lanes;
  }
  if (entry.baseline != nullptr && port.pcie.below(entry.baseline->pcie) &&
      !port.pcie.below(possible)) {
    return entry.baseline->pcie;
  }
  return possible;
}

bool is_version(const std::string& text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0;
}

}  // namespace

std::optional<Finding> check_pcie(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  if (!port.pcie.known()) return std::nullopt;
  const auto degraded = [&](const PcieLink& wanted) {
    return make_finding(findings::kPcieDegraded, port.id.device, format_pcie_link(port.pcie),
                        format_pcie_link(wanted));
  };
  if (node.profile.pcie && port.role == PortRole::compute) {
    if (port.pcie.below(*node.profile.pcie)) return degraded(*node.profile.pcie);
    return std::nullopt;
  }
  if (node.accepted() && entry.baseline != nullptr && !port.pcie.below(entry.baseline->pcie)) {
    return std::nullopt;
  }

  const bool suffices = port.pcie.data_rate_gbps() >= kPcieTolerance * port_data_rate_gbps(port);
  if (const PcieLink possible = possible_link(entry); port.pcie.below(possible)) {
    return at_most(suffices ? Severity::warn : Severity::fail, degraded(possible));
  }
  if (suffices) return std::nullopt;
  for (const PortSnapshot* sibling : siblings_of(node, port)) {
    if (port.pcie_slot.known() || !port.pcie.below(sibling->pcie)) continue;
    const bool card_could = port.pcie.below(port.pcie_card);
    return at_most(card_could ? Severity::fail : Severity::warn, degraded(sibling->pcie));
  }
  return make_finding(findings::kPcieLimitsPort, port.id.device,
                      fmt::format("{} carries {:.0f} Gb/s", format_pcie_link(port.pcie),
                                  port.pcie.data_rate_gbps()),
                      format_rate(port.rate_gbps));
}

std::optional<Finding> check_firmware(const NodeCase& node, const PortCase& entry) {
  const PortSnapshot& port = entry.port;
  if (!is_version(port.firmware)) return std::nullopt;
  std::map<std::string, int> counts;
  for (const PortSnapshot* sibling : siblings_of(node, port)) {
    if (is_version(sibling->firmware)) ++counts[sibling->firmware];
  }
  const auto usual = std::ranges::max_element(
      counts, {}, [](const auto& count) { return std::tie(count.second, count.first); });
  if (usual->first == port.firmware) return std::nullopt;
  return make_finding(findings::kFirmwareDiffers, port.id.device, port.firmware, usual->first);
}

std::optional<Finding> check_verbs(const NodeCase& node, const PortCase& entry) {
  using Step = VerbsAccess::Step;
  const auto found = node.snapshot.verbs.find(entry.port.id.device);
  if (found == node.snapshot.verbs.end()) return std::nullopt;
  const VerbsAccess& access = found->second;

  const auto report = [&](const FindingKind& kind, std::string expected = {}) {
    Finding finding = make_finding(kind, found->first, access.detail, std::move(expected));
    if (node.snapshot.in_container && finding.fault == Fault::node) finding.fault = Fault::user;
    return finding;
  };
  switch (access.failed_at) {
    case Step::no_uverbs:
      return report(findings::kVerbsUnavailable);
    case Step::kernel_abi:
      return report(findings::kAbiMismatch, "3 to 6");
    case Step::provider_abi:
      return report(findings::kAbiMismatch);
    case Step::no_node:
      return report(findings::kDeviceNode);
    case Step::node_mode:
      return report(findings::kDeviceNode, "0666");
    case Step::provider:
      return report(findings::kProviderMissing);
    case Step::open:
      return report(access.inconclusive() ? findings::kUnchecked : findings::kOpenFailed);
    case Step::ok:
      break;
  }
  return std::nullopt;
}

}  // namespace ibguard::judge
