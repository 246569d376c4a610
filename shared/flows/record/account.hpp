#pragma once

#include "model/config.hpp"
#include "store/database.hpp"

namespace ibguard::flows {

// Writes the verdicts that are due to accounting: one sacct for all, and one sacctmgr for each
// distinct text. What cannot be written yet stays queued in the database.
Status account_for_runs(store::Database& database, AccountingField field, UnixTime now);

}  // namespace ibguard::flows
