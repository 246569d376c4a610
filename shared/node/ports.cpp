#include "node/ports.hpp"

#include <algorithm>

#include "node/addresses.hpp"
#include "node/host.hpp"
#include "node/pci.hpp"

namespace ibguard::node {
namespace {

constexpr const char* kDeviceClass = "/sys/class/infiniband";

// "4: ACTIVE" is ACTIVE. Anything else is not a state.
std::string state_name(const std::string& text) {
  const size_t colon = text.find(':');
  if (colon == std::string::npos || !parse_number<int>(text.substr(0, colon))) return "";
  return std::string(trim(text.substr(colon + 1)));
}

// "200 Gb/sec (4X HDR)", or on old kernels "10 Gb/sec (4X)".
void parse_port_rate(const std::string& text, PortSnapshot& port) {
  const auto words = split(text, " ()");
  if (words.size() < 2 || words[1] != "Gb/sec") return;
  port.rate_gbps = parse_number<double>(words[0]).value_or(0);
  if (words.size() > 2) {
    port.lanes = parse_number<int>(words[2].substr(0, words[2].size() - 1)).value_or(0);
  }
  if (words.size() > 3) port.generation = words[3];
}

std::string read_guid(const Machine& machine, const std::string& folder) {
  const std::string guid = machine.text(folder + "/node_guid");
  const bool valid = guid.find_first_not_of("0123456789abcdef:") == std::string::npos &&
                     guid.find_first_not_of("0:") != std::string::npos;
  return valid ? guid : "";
}

// What all ports of a device share.
PortSnapshot read_adapter(const Machine& machine, const std::string& device) {
  const std::string folder = device_path(device);
  PortSnapshot adapter{.id = {.device = device, .guid = read_guid(machine, folder)}};
  const std::string parent = machine.link_target_name(folder + "/device");
  if (is_pci_address(parent)) adapter.id.pci_address = parent;
  if (!parent.empty() || !machine.live()) {
    adapter.driver = machine.link_target_name(folder + "/device/driver");
    adapter.virtual_function =
        parent.find(".sf.") != std::string::npos || machine.exists(folder + "/device/physfn");
  }
  adapter.model = machine.text(folder + "/board_id");
  if (adapter.model.empty()) adapter.model = machine.text(folder + "/hca_type");
  if (adapter.model.empty()) adapter.model = adapter.driver;
  if (adapter.model.empty()) adapter.model = "software";
  // ConnectX-8 shows its planes as a second device that only takes management packets.
  adapter.management = device.starts_with("smi");
  return adapter;
}

RdmaFabric read_fabric(const Machine& machine, const PortSnapshot& port) {
  const bool omni_path = port.driver == "hfi1" || port.id.device.starts_with("hfi1");
  if (omni_path || port.id.link_layer == LinkLayer::unknown) return RdmaFabric::rdma;
  if (port.id.link_layer == LinkLayer::infiniband) return RdmaFabric::infiniband;
  const bool iwarp = state_name(machine.text(device_path(port.id.device) + "/node_type")) == "RNIC";
  return iwarp ? RdmaFabric::rdma : RdmaFabric::roce;
}

// Most of these files cost a firmware command, so each is read only where it can tell something.
void read_link(const Machine& machine, PortSnapshot& port) {
  const std::string folder = port_path(port.id.device, port.id.number);
  port.state = state_name(machine.text(folder + "/state"));
  port.id.link_layer =
      enum_from_name<LinkLayer>(machine.text(folder + "/link_layer")).value_or(LinkLayer::unknown);
  port.fabric = read_fabric(machine, port);
  if (port.virtual_function && !port.active()) return;

  if (port.active() || port.awaits_subnet_manager()) {
    parse_port_rate(machine.text(folder + "/rate"), port);
  }
  if (!port.active()) port.phys_state = state_name(machine.text(folder + "/phys_state"));
  read_addresses(machine, port);
}

struct DeviceReading {
  std::string device;
  Result<std::vector<PortSnapshot>> ports;
};

Result<std::vector<PortSnapshot>> read_device(const Machine& machine, const std::string& device) {
  const auto numbers = IBGUARD_TRY(machine.list(device_path(device) + "/ports"));
  const PortSnapshot adapter = read_adapter(machine, device);
  std::vector<PortSnapshot> ports;
  for (const std::string& text : numbers) {
    const auto number = parse_number<int>(text);
    if (!number) continue;
    PortSnapshot& port = ports.emplace_back(adapter);
    port.id.number = *number;
    port.id.name = numbers.size() == 1 ? device : fmt::format("{}:{}", device, *number);
    read_link(machine, port);
  }
  return ports;
}

}  // namespace

std::string device_path(const std::string& device) { return kDeviceClass + ("/" + device); }

std::string port_path(const std::string& device, int number) {
  return fmt::format("{}/{}/ports/{}", kDeviceClass, device, number);
}

Result<NodeSnapshot> read_ports(const Machine& machine,
                                const std::map<std::string, bool>& known_slots) {
  NodeSnapshot snapshot{.started_ms = now_ms()};
  auto devices = machine.list(kDeviceClass);
  if (!devices && devices.error().errno_value == ENOENT && machine.exists("/sys")) {
    devices.emplace();
  }
  if (!devices) return tl::unexpected(devices.error());

  const auto read_one = [&](const std::string& device) {
    return DeviceReading{device, read_device(machine, device)};
  };
  for (const DeviceReading& reading : machine.map_adapters(*devices, read_one)) {
    if (reading.ports) {
      snapshot.ports.insert(snapshot.ports.end(), reading.ports->begin(), reading.ports->end());
    } else if (reading.ports.error().errno_value != ENOENT) {
      snapshot.unreadable_devices.push_back(reading.device);
    }
  }
  mark_management_slots(machine, known_slots, snapshot);
  snapshot.finished_ms = now_ms();
  return snapshot;
}

}  // namespace ibguard::node
