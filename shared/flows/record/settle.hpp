#pragma once

#include <set>

#include "judge/record/traffic.hpp"
#include "store/records.hpp"

namespace ibguard::flows {

// Whether an address was last reported by one of `nodes`. Asks the database once per address.
judge::IsPeer peers_among(store::Database& database, const std::string& nodes);

// Makes and saves the record of a run that has ended. Call it in a transaction.
Status settle_run(store::Database& database, store::RunKey run, UnixTime now);

// The ids of the jobs that hold nodes now.
using ListRunningJobs = std::function<Result<std::set<std::uint32_t>>()>;

// Gives a partial record to each run whose other nodes have been silent for too long.
Status settle_overdue_runs(store::Database& database, UnixTime now, const ListRunningJobs& running);

}  // namespace ibguard::flows
