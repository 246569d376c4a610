#pragma once

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

// The port's interface, and by its state either its GID and P_Key or the traces of an earlier link.
void read_addresses(const Machine& machine, PortSnapshot& port);

}  // namespace ibguard::node
