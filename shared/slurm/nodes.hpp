#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/action.hpp"

namespace ibguard::slurm {

// Sorted by name.
Result<std::vector<ClusterNode>> list_nodes(Deadline deadline);
Result<ClusterNode> find_node(const std::string& name, Deadline deadline);
std::vector<ClusterNode> parse_nodes(std::string_view sinfo_output);

Status drain(const std::string& node, const std::string& reason, Deadline deadline);

// Unlike a resume, it leaves a node that is also down, down.
Status undrain(const std::string& node, Deadline deadline);

}  // namespace ibguard::slurm
