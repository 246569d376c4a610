#pragma once

#include <vector>

#include "model/config.hpp"
#include "model/finding.hpp"
#include "model/history.hpp"

namespace ibguard::judge {

// `snapshot` has its roles, and `memory` has been advanced by it.
std::vector<Finding> judge_node(const NodeSnapshot& snapshot, const NodeProfile& profile,
                                const Config::Check& limits, const NodeMemory& memory);

// The worst first; among equals, the one that says most about the cause.
void sort_node_findings(std::vector<Finding>& found);

}  // namespace ibguard::judge
