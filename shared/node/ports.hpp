#pragma once

#include <map>
#include <string>

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

std::string device_path(const std::string& device);
std::string port_path(const std::string& device, int number);

// Every port with what tells its role and whether it works. `known_slots` are this boot's earlier
// answers from the cards' VPD, which is slow to read and closed to users.
Result<NodeSnapshot> read_ports(const Machine& machine,
                                const std::map<std::string, bool>& known_slots);

}  // namespace ibguard::node
