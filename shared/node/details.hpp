#pragma once

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

// The few that show a bad link. It stops at the first that fails: a restricted function logs a
// kernel error for each read.
Counters read_counters(const Machine& machine, const ComputePort& port);

struct WantedDetails {
  bool counters = true;
  bool ipoib = false;
};

// What is worth reading only of a port that is judged: counters, firmware, PCIe link and IPoIB.
PortSnapshot with_details(const Machine& machine, PortSnapshot port, WantedDetails wanted);

}  // namespace ibguard::node
