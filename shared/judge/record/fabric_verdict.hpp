#pragma once

#include <string>

#include "model/record.hpp"

namespace ibguard::judge {

// A multi-node run's measurements, summed over the nodes that reported.
struct FabricEvidence {
  Traffic bytes;
  std::uint64_t chatter_allowance = 0;
  std::uint64_t least_rdma_bytes = 0;
  Fabric rdma_fabric = Fabric::rdma;   // of the ports that were used
  Metering metering = Metering::idle;  // the worst node's
  std::string metering_problem;
  bool shared_node = false;
  bool nodes_missing = false;
};

struct FabricVerdict {
  Fabric fabric = Fabric::unknown;
  bool inferred = false;
  std::string basis;
};

FabricVerdict judge_fabric(const FabricEvidence& evidence);

}  // namespace ibguard::judge
