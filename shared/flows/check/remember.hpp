#pragma once

#include <optional>

#include "flows/check/node_check.hpp"
#include "node/state_folder.hpp"

namespace ibguard::flows {

node::StateFolder state_folder(const std::string& path);

struct Remembered {
  NodeMemory memory;
  std::optional<Error> problem;
};

// Adds the snapshot to what the node remembers, in step with ibguardctld and with other checks.
// Gives the snapshot's ports their final roles, which depend on the baseline.
Remembered remember(const Site& site, const NodeCheckOptions& options,
                    node::StateFolder::Loaded stored, NodeSnapshot& snapshot);

}  // namespace ibguard::flows
