#pragma once

#include <string>

#include "flows/site.hpp"

namespace ibguard::flows {

// Copies all that a check could read of this machine, or of `sysroot`, into a new folder.
Status record_node(const Site& site, const std::string& sysroot, const std::string& destination);

}  // namespace ibguard::flows
