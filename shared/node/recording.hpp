#pragma once

#include <set>
#include <string>

#include "base/result.hpp"

namespace ibguard::node {

// Copies those of `paths` that lie in /sys, /dev and /proc from under `sysroot` into the new
// folder `destination`, with the links on the way. A device node becomes an empty file of its mode.
Status record_paths(const std::string& sysroot, const std::set<std::string>& paths,
                    const std::string& destination);

}  // namespace ibguard::node
