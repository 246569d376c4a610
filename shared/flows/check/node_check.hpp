#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "flows/site.hpp"
#include "model/snapshot.hpp"
#include "os/paths.hpp"

namespace ibguard::verbs {
class Devices;
}

namespace ibguard::flows {

struct NodeCheckOptions {
  Deadline deadline;
  std::shared_ptr<verbs::Devices> devices;  // without it no device is opened
  bool keep_history = true;                 // else nothing is written
  // Asks ibguardctld once after a boot or a wipe. Without keep_history it asks whenever the node
  // has no baseline from there, and changes nothing at either end.
  bool sync_baseline = true;
  bool scan_pci_bus = false;                 // always, and not only when an adapter is missed
  bool accept = false;                       // take today's hardware as the baseline first
  std::string sysroot;                       // a recording; empty for this machine
  std::string state_dir = paths::kStateDir;  // empty for none
  std::function<void(const std::string& path)> on_read;  // called from any thread
};

struct NodeCheck {
  std::vector<Finding> findings;  // the most telling first
  std::vector<ComputePort> ports;
  PortCounters error_counters;
  bool expects_rdma = false;  // false where the node has no RDMA by design
  NodeSnapshot snapshot;

  bool was_read() const { return snapshot.started_ms != 0; }
};

// Returns by the deadline whatever hangs; what could not be checked is a finding of severity
// `unknown`. The caller decides what a broken config means.
NodeCheck check_node(const Site& site, const NodeCheckOptions& options);

// The same ports from few reads and without opening a device, for any user.
std::vector<ComputePort> read_compute_ports(const Site& site);

}  // namespace ibguard::flows
