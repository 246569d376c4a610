#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

bool is_pci_address(std::string_view name);

void read_pcie_link(const Machine& machine, PortSnapshot& port);

// Finds the cards that manage NVLink switches. Any one function's VPD speaks for its whole slot.
void mark_management_slots(const Machine& machine, const std::map<std::string, bool>& known_slots,
                           NodeSnapshot& snapshot);

// Reads a file of every device on the bus.
std::vector<SilentAdapter> find_silent_adapters(const Machine& machine,
                                                const std::vector<PortSnapshot>& ports);

}  // namespace ibguard::node
