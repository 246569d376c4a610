#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/record.hpp"
#include "store/database.hpp"

namespace ibguard::store {

using RunKey = std::int64_t;

// Keeps a share unless a later one from its node is there, and the node's addresses. Call it in a
// transaction. The result is the run's key if this share was the last that the run lacked.
Result<std::optional<RunKey>> add_share(Database& database, const Share& share, UnixTime now);

// By node name.
Result<std::vector<Share>> shares_of(Database& database, RunKey run);

Result<std::vector<std::string>> nodes_at_address(Database& database, const std::string& address);

}  // namespace ibguard::store
