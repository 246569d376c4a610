#pragma once

#include "flows/site.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// Makes this daemon one end of other hosts' pair checks. It never calls out, and a device is open
// only while some check's connection is.
void add_pair_routes(wire::Routes& routes, const Site& site);

}  // namespace ibguard::flows
