#pragma once

#include <optional>
#include <vector>

#include "flows/site.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// Judges the installation on this host, the controller and `nodes`: by default, all that are up.
Result<std::vector<Finding>> examine_installation(const Site& site,
                                                  const std::optional<HostList>& nodes);

// What each daemon answers to that.
void add_node_wiring_routes(wire::Routes& routes);
void add_controller_wiring_routes(wire::Routes& routes);

}  // namespace ibguard::flows
