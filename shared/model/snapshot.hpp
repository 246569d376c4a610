#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "model/compute_port.hpp"
#include "model/link.hpp"

// A node as it was read. What is empty or zero could not be read, or was not needed.
namespace ibguard {

// `other` is a port that the site gave no role and that does not look like the compute fabric,
// such as Ethernet beside InfiniBand. Its faults only warn.
enum class PortRole { compute, storage, other, ignore };
IBGUARD_ENUM_NAMES(PortRole, "compute", "storage", "other", "ignore")

// All that a port can be recognised by. Any one of them may change between boots.
struct PortIdentity {
  std::string device;
  int number = 1;
  std::string name;
  std::string guid;
  std::string pci_address;
  std::string netdev;
  LinkLayer link_layer = LinkLayer::unknown;

  bool operator==(const PortIdentity&) const = default;
};
IBGUARD_DECLARE_JSON(PortIdentity);

enum class Membership { unknown, none, limited, full_at_later_index, full };

using Counters = std::map<std::string, std::uint64_t>;
inline constexpr const char* kLinkDowned = "link_downed";

struct PortSnapshot {
  PortIdentity id;
  RdmaFabric fabric = RdmaFabric::infiniband;
  PortRole role = PortRole::compute;
  std::string state;       // "ACTIVE"
  std::string phys_state;  // "Polling"; read only where the port is not ACTIVE
  double rate_gbps = 0;
  int lanes = 0;
  std::string generation;  // "HDR"
  bool has_lid = false;    // on a port that is down: it was up earlier
  bool netdev_enabled = false;
  std::optional<bool> has_gid;
  Membership membership = Membership::unknown;
  std::string ipoib_state;  // the interface's operstate
  Counters counters;

  // Of its adapter.
  std::string model;
  std::string driver;
  std::string firmware;
  bool virtual_function = false;
  bool management = false;  // a function that carries no jobs' traffic
  PcieLink pcie;
  PcieLink pcie_card;  // the most that each allows
  PcieLink pcie_slot;

  bool active() const { return state.starts_with("ACTIVE"); }  // or ACTIVE_DEFER
  bool awaits_subnet_manager() const { return state == "INIT" || state == "ARMED"; }
  bool usable() const { return active() && has_gid != false && membership != Membership::none; }
};
void to_json(Json& json, const PortSnapshot& value);

// An RDMA adapter on the PCI bus that shows no port.
struct SilentAdapter {
  std::string pci_address;
  std::string driver;
  bool ethernet = false;  // which is in order without RDMA
};

// What stands between a job and one device.
struct VerbsAccess {
  enum class Step { ok, no_uverbs, kernel_abi, no_node, node_mode, provider, provider_abi, open };
  Step failed_at = Step::ok;
  std::string detail;
  int errno_value = 0;

  // A busy node ran out of something, or the driver did not answer in time.
  bool inconclusive() const;
};

struct NodeSnapshot {
  std::int64_t started_ms = 0;  // of reading, since the epoch
  std::int64_t finished_ms = 0;
  std::string boot_id;
  std::optional<Duration> uptime;
  std::vector<PortSnapshot> ports;
  std::vector<SilentAdapter> silent_adapters;
  std::map<std::string, bool> management_slots;  // by PCI address without the function
  std::vector<std::string> unreadable_devices;
  std::map<std::string, VerbsAccess> verbs;     // by device
  std::optional<std::uint64_t> slurmd_memlock;  // the hard limit
  bool in_container = false;                    // one that slurmd does not run in

  UnixTime time() const { return finished_ms / 1000; }
};

}  // namespace ibguard
