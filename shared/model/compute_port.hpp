#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"

namespace ibguard {

// `rdma` is any other RDMA hardware: iWARP, Omni-Path, EFA.
enum class RdmaFabric { infiniband, roce, rdma };
IBGUARD_ENUM_NAMES(RdmaFabric, "infiniband", "roce", "rdma")

// A working port that jobs may use, as the node check hands it to everything else.
struct ComputePort {
  std::string device;  // "mlx5_0"
  int number = 1;
  std::string name;  // as findings spell it: "mlx5_0", or "mlx4_0:2" on a multi-port device
  RdmaFabric fabric = RdmaFabric::infiniband;
  double rate_gbps = 0;
  std::string driver;  // "mlx5_core"; empty for a software device
  std::string pci_address;
  std::string netdev;
  std::string rail;  // the site's name for its rail, if it gives one

  bool operator==(const ComputePort&) const = default;
};
IBGUARD_DECLARE_JSON(ComputePort);

// Error counters by name, by port name.
using PortCounters = std::map<std::string, std::map<std::string, std::uint64_t>>;

}  // namespace ibguard
