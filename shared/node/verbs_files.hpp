#pragma once

#include <map>
#include <set>
#include <string>

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

// For each device, the first thing in sysfs or /dev that would keep an ordinary user from it.
std::map<std::string, VerbsAccess> read_verbs_files(const Machine& machine,
                                                    const std::set<std::string>& devices);

// Why libibverbs, which this process has asked, leaves out a device whose files are in order.
VerbsAccess explain_unlisted_device(const Machine& machine, const PortSnapshot& port);

}  // namespace ibguard::node
