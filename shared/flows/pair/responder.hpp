#pragma once

#include "flows/site.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// Makes this daemon one end of other hosts' pair checks. A check holds one of the server's workers
// for up to two seconds, so give it a few dozen.
void add_pair_routes(wire::Routes& routes, const Site& site);

}  // namespace ibguard::flows
