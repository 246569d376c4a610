#pragma once

#include "flows/site.hpp"

// Each returns only if it cannot start.
namespace ibguard::flows {

// ibguardd: one end of pair checks, the node's answer to surveys, and the spool's delivery.
Status serve_node(const Site& site);

// ibguardctld: actions, baselines and records.
Status serve_controller(const Site& site);

}  // namespace ibguard::flows
