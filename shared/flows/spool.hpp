#pragma once

#include <string_view>

#include "base/json.hpp"
#include "flows/site.hpp"

namespace ibguard::flows {

// Delivers a message to ibguardctld at least once: now, or later from the node's spool. Its route
// must therefore tolerate repeats and any order. Fails only if the spool cannot be written.
Status tell_controller(const Site& site, std::string_view type, const Json& body,
                       Deadline deadline);

// Delivers what is spooled, oldest first. Fails while something is left.
Status flush_spool(const Site& site, Deadline deadline);

}  // namespace ibguard::flows
