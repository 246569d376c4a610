#pragma once

#include <vector>

#include "model/config.hpp"
#include "model/history.hpp"

namespace ibguard::judge {

// Whether the port is one of the profile's `ports`.
bool counts_for(const NodeProfile& profile, const PortSnapshot& port);

// Not up yet in a young boot, and trying to be.
bool is_training(const PortSnapshot& port, const PortHistory* history, const NodeSnapshot& snapshot,
                 const Config::Check& limits);

// A port beside all that is known of it.
struct PortCase {
  const PortSnapshot& port;
  const BaselinePort* baseline = nullptr;
  const PortHistory* history = nullptr;
  bool accepted_spare = false;
  bool training = false;
  bool required = false;  // the node is faulty while this port is not usable
};

// A node beside what it should have: its profile where that speaks, else its baseline.
struct NodeCase {
  const NodeSnapshot& snapshot;
  const NodeProfile& profile;
  const Config::Check& limits;
  const NodeMemory& memory;
  std::vector<PortCase> ports;  // all but the ignored
  struct Lost {
    const BaselinePort& port;
    PortRole role;
  };
  std::vector<Lost> lost;                 // required, and not there at all
  std::vector<std::string> lost_by_name;  // of the profile's `devices`
  int unexplained_shortfall = 0;          // of the profile's `ports`

  bool profile_states_ports() const { return profile.ports || profile.devices; }
  bool accepted() const { return memory.baseline && memory.baseline->accepted != 0; }
};

NodeCase make_case(const NodeSnapshot& snapshot, const NodeProfile& profile,
                   const Config::Check& limits, const NodeMemory& memory);

}  // namespace ibguard::judge
