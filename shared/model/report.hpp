#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/event.hpp"
#include "model/record.hpp"

namespace ibguard {

struct FabricUse {
  Fabric fabric = Fabric::unknown;
  std::uint64_t runs = 0;
  double node_hours = 0;
  std::vector<double> timeline;  // node-hours in each of the report's intervals
};
IBGUARD_DECLARE_JSON(FabricUse);

// The runs of one user or program that went over IP instead of RDMA.
struct Fallbacks {
  std::string name;
  std::uint64_t runs = 0;
  double node_hours = 0;
  std::string cause;  // of most of those node-hours; empty if no finding explains them
};
IBGUARD_DECLARE_JSON(Fallbacks);

struct ActionCount {
  EventKind action = EventKind::drain;
  std::string cause;  // a finding's code
  std::uint64_t count = 0;
  std::string nodes;
};
IBGUARD_DECLARE_JSON(ActionCount);

struct PortTrouble {
  std::string node;
  std::string port;
  std::uint64_t runs = 0;  // during which its error counters rose
  std::string counter;     // the one that rose most in one run
  std::uint64_t largest_rise = 0;
};
IBGUARD_DECLARE_JSON(PortTrouble);

// The runs that ended between two times, and what ibguard did meanwhile. Lists put the worst first.
struct Report {
  UnixTime since = 0;
  UnixTime until = 0;
  UnixTime interval_seconds = 0;
  std::vector<FabricUse> fabrics;  // one for each Fabric, in order
  std::vector<Fallbacks> users;
  std::vector<Fallbacks> programs;
  std::vector<ActionCount> drains;
  std::vector<ActionCount> observed;  // what observe mode would have done
  std::vector<PortTrouble> ports;
};
IBGUARD_DECLARE_JSON(Report);

}  // namespace ibguard
