#include "node/addresses.hpp"

#include <net/if.h>

#include <algorithm>

#include "node/ports.hpp"

namespace ibguard::node {
namespace {

constexpr unsigned kFullMember = 0x8000;
constexpr unsigned kFirstMulticastLid = 0xc000;

// Offers entry 0 and then the rest of a sparse table to `wanted`, until it takes one. False if the
// table's contents are unknown, so that a failed read never passes for an empty table.
bool search_table(const Machine& machine, const std::string& folder, const auto& wanted) {
  bool known = true;
  const auto offer = [&](const std::string& index) {
    const auto entry = machine.read(folder + "/" + index);
    if (entry) return wanted(index, *entry);
    const int error = entry.error().errno_value;
    known = known && (error == EINVAL || error == ENODATA || error == ENOENT);
    return false;
  };
  if (offer("0")) return true;
  const auto indexes = machine.names(folder);
  if (std::ranges::any_of(indexes,
                          [&](const auto& index) { return index != "0" && offer(index); })) {
    return true;
  }
  return known && !indexes.empty();
}

// An empty InfiniBand entry keeps the subnet prefix, so only the second half counts.
bool is_gid(std::string_view text) {
  return text.substr(text.size() / 2).find_first_not_of("0:") != std::string_view::npos;
}

std::string read_gid_index(const Machine& machine, const std::string& folder, PortSnapshot& port) {
  std::string found;
  const bool known = search_table(machine, folder + "/gids",
                                  [&](const std::string& index, const std::string& gid) {
                                    if (is_gid(gid)) found = index;
                                    return !found.empty();
                                  });
  if (known) port.has_gid = !found.empty();
  return found;
}

Membership read_membership(const Machine& machine, const std::string& folder) {
  Membership best = Membership::none;
  const bool known = search_table(
      machine, folder + "/pkeys", [&](const std::string& index, const std::string& text) {
        const auto key =
            text.starts_with("0x") ? parse_number<unsigned>(text.substr(2), 16) : std::nullopt;
        if (!key) {
          best = Membership::unknown;
        } else if (*key > kFullMember) {
          best = index == "0" ? Membership::full : Membership::full_at_later_index;
        } else if ((*key & ~kFullMember) != 0) {
          best = Membership::limited;
        }
        return !key || *key > kFullMember;
      });
  return known ? best : Membership::unknown;
}

// A parent sorts before its partitions and VLANs: ib0, ib0.8001.
std::string read_own_netdev(const Machine& machine, const PortIdentity& id) {
  const std::string folder = device_path(id.device) + "/device/net";
  const auto interfaces = machine.names(folder);
  if (interfaces.empty()) return machine.text(device_path(id.device) + "/parent");
  if (id.name == id.device) return interfaces.front();
  const auto own = std::ranges::find_if(interfaces, [&](const std::string& name) {
    const std::string interface = folder + "/" + name;
    // Before Linux 4.20, IPoIB kept the port in dev_id.
    return std::max(machine.number<int>(interface + "/dev_port").value_or(0),
                    machine.number<int>(interface + "/dev_id").value_or(0)) == id.number - 1;
  });
  return own == interfaces.end() ? "" : *own;
}

}  // namespace

void read_addresses(const Machine& machine, PortSnapshot& port) {
  const std::string folder = port_path(port.id.device, port.id.number);
  const bool infiniband = port.fabric == RdmaFabric::infiniband;
  if (port.active() && port.fabric != RdmaFabric::rdma) {
    const std::string index = read_gid_index(machine, folder, port);
    if (infiniband) {
      port.membership = read_membership(machine, folder);
    } else if (!index.empty()) {
      port.id.netdev = machine.text(folder + "/gid_attrs/ndevs/" + index);
    }
  }
  if (port.id.netdev.empty()) port.id.netdev = read_own_netdev(machine, port.id);
  if (port.active()) return;

  if (infiniband) {
    const unsigned lid = machine.number<unsigned>(folder + "/lid").value_or(0);
    port.has_lid = lid != 0 && lid < kFirstMulticastLid;
  } else if (!port.id.netdev.empty()) {
    const auto flags = machine.number<unsigned>("/sys/class/net/" + port.id.netdev + "/flags");
    port.netdev_enabled = (flags.value_or(0) & IFF_UP) != 0;
  }
}

}  // namespace ibguard::node
