#pragma once

#include <memory>

#include "flows/check/node_check.hpp"
#include "model/history.hpp"
#include "node/machine.hpp"

namespace ibguard::flows {

// Every port with its role. Like all here but open_devices, it can hang in a driver.
Result<NodeSnapshot> read_inventory(const node::Machine& machine, const NodeProfile& profile,
                                    const NodeMemory& memory);

// Adds the rest of what the verdict needs, for the ports that are judged.
void read_details(const node::Machine& machine, const Site& site, const NodeMemory& memory,
                  NodeSnapshot& snapshot);

// Opens all compute devices whose files are in order, at once, and notes what fails.
void open_devices(const node::Machine& machine, const std::shared_ptr<verbs::Devices>& devices,
                  Deadline deadline, NodeSnapshot& snapshot);

}  // namespace ibguard::flows
