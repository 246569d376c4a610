#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/baseline.hpp"
#include "store/database.hpp"

namespace ibguard::store {

// Keeps it if it is the node's first or supersedes the stored one, so repeats and order are
// harmless.
Status offer_baseline(Database& database, const std::string& node, Baseline baseline);

Result<std::optional<Baseline>> load_baseline(Database& database, const std::string& node);
Result<std::map<std::string, Baseline>> all_baselines(Database& database);

// What more than half of a class's nodes have, if anything.
Result<std::optional<Outfit>> usual_outfit(Database& database, const std::string& adapter_class);

// By node. Like nodes have equal classes, and a node without RDMA has "".
Result<std::map<std::string, std::string>> adapter_classes(Database& database);
Result<std::map<std::string, std::vector<ComputePort>>> baseline_ports(Database& database);

}  // namespace ibguard::store
