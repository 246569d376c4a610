#include "node/details.hpp"

#include "model/baseline.hpp"
#include "node/pci.hpp"
#include "node/ports.hpp"

namespace ibguard::node {
namespace {

// An Ethernet port's link is counted by its interface, which costs no firmware command.
Counters read_interface_counters(const Machine& machine, const std::string& netdev) {
  Counters counters;
  const auto add = [&](const char* name, const char* file) {
    const auto value =
        machine.number<std::uint64_t>(fmt::format("/sys/class/net/{}/{}", netdev, file));
    if (value) counters[name] = *value;
  };
  add(kLinkDowned, "carrier_down_count");
  add("rx_crc_errors", "statistics/rx_crc_errors");
  return counters;
}

}  // namespace

Counters read_counters(const Machine& machine, const ComputePort& port) {
  Counters counters;
  if (port.fabric == RdmaFabric::roce && !port.netdev.empty()) {
    counters = read_interface_counters(machine, port.netdev);
    if (counters.contains(kLinkDowned)) return counters;
  }
  const std::string folder = port_path(port.device, port.number) + "/counters/";
  for (const char* name : {kLinkDowned, "link_error_recovery", "symbol_error", "port_rcv_errors"}) {
    const auto text = machine.read(folder + name);
    if (!text && text.error().errno_value == ENOENT) continue;
    const auto value = parse_number<std::uint64_t>(text.value_or(""));
    if (!value) break;
    counters[name] = *value;
  }
  return counters;
}

PortSnapshot with_details(const Machine& machine, PortSnapshot port, WantedDetails wanted) {
  if (wanted.counters) port.counters = read_counters(machine, as_compute_port(port));
  port.firmware = machine.text(device_path(port.id.device) + "/fw_ver");
  read_pcie_link(machine, port);
  if (wanted.ipoib && port.id.link_layer == LinkLayer::infiniband) {
    const std::string adapter = device_path(port.id.device) + "/device";
    if (!port.id.netdev.empty()) {
      port.ipoib_state = machine.text(adapter + "/net/" + port.id.netdev + "/operstate");
    } else if (machine.live() || machine.exists("/sys/class/net")) {
      port.ipoib_state = "no interface";
    }
  }
  return port;
}

}  // namespace ibguard::node
