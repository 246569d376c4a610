#pragma once

#include <string>

#include "flows/site.hpp"
#include "wire/routes.hpp"

// All of a job's nodes tend to find the same fault, and the user should read of it once.
namespace ibguard::flows {

// Whether this is the user's first claim on `key`.
Result<bool> claim_message(const Site& site, const std::string& key, Deadline deadline);

// For ibguardctld. It keeps only the latest claims, in memory: at worst a message is repeated.
void add_claim_routes(wire::Routes& routes);

}  // namespace ibguard::flows
