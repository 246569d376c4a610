#pragma once

#include <string>
#include <vector>

#include "model/snapshot.hpp"

namespace ibguard {

struct BaselinePort {
  PortIdentity id;
  RdmaFabric fabric = RdmaFabric::infiniband;
  bool compute = true;
  std::string model;
  std::string driver;
  double rate_gbps = 0;
  int lanes = 0;
  PcieLink pcie;

  bool operator==(const BaselinePort&) const = default;
};
IBGUARD_DECLARE_JSON(BaselinePort);

// What a node should have where no profile says. Only an admin's `accept` ever lowers it.
struct Baseline {
  // Learned without hearing from ibguardctld, perhaps on a node that was wiped and is degraded.
  bool provisional = true;
  UnixTime accepted = 0;  // 0 if no admin ever did
  int revision = 0;
  std::vector<BaselinePort> ports;
  std::vector<PortIdentity> spares;  // not usable when accepted

  bool supersedes(const Baseline& other) const;
  bool operator==(const Baseline&) const = default;
};
IBGUARD_DECLARE_JSON(Baseline);

// How much compute fabric a node has.
struct Outfit {
  int ports = 0;
  double min_rate_gbps = 0;

  auto operator<=>(const Outfit&) const = default;
};
IBGUARD_DECLARE_JSON(Outfit);

Outfit outfit_of(const Baseline& baseline);

// Equal for nodes whose compute adapters are of the same models; empty without any.
std::string adapter_class(const Baseline& baseline);

std::vector<ComputePort> compute_ports_of(const Baseline& baseline);

// `port` is a PortSnapshot or a BaselinePort.
ComputePort as_compute_port(const auto& port) {
  return {.device = port.id.device,
          .number = port.id.number,
          .name = port.id.name,
          .fabric = port.fabric,
          .rate_gbps = port.rate_gbps,
          .driver = port.driver,
          .pci_address = port.id.pci_address,
          .netdev = port.id.netdev};
}

}  // namespace ibguard
