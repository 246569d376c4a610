#pragma once

#include <optional>
#include <vector>

#include "model/event.hpp"
#include "store/shares.hpp"

namespace ibguard::store {

struct RunRow {
  RunKey key = 0;
  RunId run;
  std::uint32_t uid = 0;
  UnixTime ended = 0;
  Fabric fabric = Fabric::unknown;
  bool any_node_finished = false;
  bool rerun = false;  // a later run of the job is known
};

// Oldest first.
Result<std::vector<RunRow>> runs_of_job(Database& database, std::uint32_t job);
Result<std::vector<RunRow>> runs_to_settle(Database& database, UnixTime now);
Result<std::vector<RunRow>> runs_to_account(Database& database, UnixTime now);

// Saves the record of a run that has ended, and queues a new verdict for accounting. Call it in a
// transaction.
Status save_record(Database& database, RunKey run, const Record& record, UnixTime now);

// Absent while the run lasts, and while shares that came later wait to be added.
Result<std::optional<Record>> settled_record(Database& database, RunKey run);

Status postpone_settling(Database& database, RunKey run, UnixTime until);

// Without a time, the write is done with. Does nothing if the verdict has changed meanwhile.
Status set_accounting_time(Database& database, const RunRow& run, std::optional<UnixTime> time);

Result<std::vector<Event>> events_of_job(Database& database, std::uint32_t job, UnixTime since);

// Deletes runs and events from before `time`, a bounded number a call. True if more may be left.
Result<bool> prune_before(Database& database, UnixTime time);

}  // namespace ibguard::store
