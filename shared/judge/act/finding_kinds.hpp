#pragma once

#include "model/finding.hpp"

// The distinctions among findings that actions depend on.
namespace ibguard::judge {

bool is_node_failure(const Finding& finding);
bool is_of_pair(const Finding& finding);
bool is_slowness(const Finding& finding);
bool is_limit(const Finding& finding);

}  // namespace ibguard::judge
