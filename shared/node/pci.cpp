#include "node/pci.hpp"

#include <algorithm>

#include "node/ports.hpp"

namespace ibguard::node {
namespace {

constexpr unsigned kEthernetClass = 0x0200;
constexpr unsigned kInfinibandClass = 0x0207;
constexpr unsigned kFabricClass = 0x0208;
constexpr unsigned kOtherNetworkClass = 0x0280;
constexpr unsigned kInfinibandBusClass = 0x0c06;
constexpr unsigned kMellanox = 0x15b3;
constexpr int kMostLanes = 32;  // a link that does not exist reads as 63 or 255

std::string slot_of(const std::string& pci_address) {
  return pci_address.substr(0, pci_address.rfind('.'));
}

PcieLink read_link_files(const Machine& machine, const std::string& prefix) {
  const std::string speed = machine.text(prefix + "_link_speed");
  if (speed.empty()) return {};
  const int lanes = machine.number<int>(prefix + "_link_width").value_or(0);
  return {parse_number<double>(speed.substr(0, speed.find(' '))).value_or(0),
          lanes <= kMostLanes ? lanes : 0};
}

}  // namespace

bool is_pci_address(std::string_view name) {
  return split(name, ":.").size() == 4 &&
         name.find_first_not_of("0123456789abcdef:.") == std::string_view::npos;
}

void read_pcie_link(const Machine& machine, PortSnapshot& port) {
  const std::string card = device_path(port.id.device) + "/device";
  port.pcie = read_link_files(machine, card + "/current");
  if (!port.pcie.known()) return;
  port.pcie_card = read_link_files(machine, card + "/max");
  if (port.pcie.below(port.pcie_card)) port.pcie_slot = read_link_files(machine, card + "/../max");
}

void mark_management_slots(const Machine& machine, const std::map<std::string, bool>& known_slots,
                           NodeSnapshot& snapshot) {
  const auto may_manage = [](const PortSnapshot& port) {
    return port.fabric == RdmaFabric::infiniband && !port.virtual_function &&
           !port.id.pci_address.empty();
  };
  auto& slots = snapshot.management_slots = known_slots;
  std::vector<PortIdentity> unknown;
  for (const PortSnapshot& port : snapshot.ports) {
    if (may_manage(port) && !slots.contains(slot_of(port.id.pci_address))) {
      unknown.push_back(port.id);
    }
  }
  const auto vpds = machine.map_adapters(unknown, [&](const PortIdentity& id) {
    return machine.read(device_path(id.device) + "/device/vpd");
  });
  for (size_t i = 0; i < unknown.size(); ++i) {
    if (!vpds[i] && vpds[i].error().errno_value == EACCES) continue;
    slots[slot_of(unknown[i].pci_address)] |=
        vpds[i].value_or("").find("SMDL=SW_MNG") != std::string::npos;
  }
  for (PortSnapshot& port : snapshot.ports) {
    const auto slot = slots.find(slot_of(port.id.pci_address));
    port.management |= slot != slots.end() && slot->second;
  }
}

std::vector<SilentAdapter> find_silent_adapters(const Machine& machine,
                                                const std::vector<PortSnapshot>& ports) {
  std::vector<SilentAdapter> silent;
  for (const std::string& address : machine.names("/sys/bus/pci/devices")) {
    const auto is_here = [&](const PortSnapshot& port) { return port.id.pci_address == address; };
    if (std::ranges::any_of(ports, is_here)) continue;

    const std::string folder = "/sys/bus/pci/devices/" + address;
    const unsigned kind = machine.number<unsigned>(folder + "/class").value_or(0) >> 8;
    const bool rdma = kind == kInfinibandClass || kind == kFabricClass ||
                      kind == kInfinibandBusClass ||
                      ((kind == kEthernetClass || kind == kOtherNetworkClass) &&
                       machine.number<unsigned>(folder + "/vendor") == kMellanox);
    if (!rdma || machine.exists(folder + "/physfn")) continue;

    const std::string driver = machine.link_target_name(folder + "/driver");
    const bool given_to_a_guest = driver.find("vfio") != std::string::npos || driver == "pci-stub";
    if (!given_to_a_guest) silent.push_back({address, driver, kind == kEthernetClass});
  }
  return silent;
}

}  // namespace ibguard::node
