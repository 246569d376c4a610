#include "flows/record/job_history.hpp"

#include "flows/record/settle.hpp"
#include "judge/record/record.hpp"
#include "slurm/started_jobs.hpp"

namespace ibguard::flows {
namespace {

// A run's first event can precede its record by as long as its prolog took, and clocks differ.
constexpr UnixTime kEventLeadSeconds = 3600;

Result<Record> current_record(store::Database& database, store::RunKey run, HistoryUse use) {
  // Shares first: they are deleted when the record is saved, which may happen between two reads.
  std::vector<Share> shares = IBGUARD_TRY(store::shares_of(database, run));
  if (auto record = IBGUARD_TRY(store::settled_record(database, run))) return std::move(*record);
  if (shares.empty()) return fail("its record has just been pruned");
  if (use == HistoryUse::closing_line) {
    for (Share& share : shares) share.last = false;
  }
  return judge::build_record(shares, peers_among(database, shares.front().nodes));
}

}  // namespace

Result<std::optional<JobHistory>> read_job_history(store::Database& database, std::uint32_t job,
                                                   HistoryUse use) {
  const auto runs = IBGUARD_TRY(store::runs_of_job(database, job));
  if (runs.empty()) return std::nullopt;
  JobHistory history;
  if (use == HistoryUse::closing_line) {
    history.runs.push_back(IBGUARD_TRY(current_record(database, runs.back().key, use)));
    history.runs.back().by_node.clear();
    return history;
  }
  for (const store::RunRow& run : runs) {
    // Anything else is an older job that had the same id.
    if (&run != &runs.back() &&
        (run.uid != runs.back().uid || run.run.restarts >= runs.back().run.restarts)) {
      continue;
    }
    history.runs.push_back(IBGUARD_TRY(current_record(database, run.key, use)));
  }
  history.events = IBGUARD_TRY(
      store::events_of_job(database, job, history.runs.front().started - kEventLeadSeconds));
  return history;
}

std::optional<JobHistory> history_of_silent_job(std::uint32_t job) {
  const auto started = slurm::started_jobs(std::to_string(job), Deadline::in(5s));
  if (!started) return std::nullopt;
  const auto found = std::ranges::find(*started, job, &slurm::StartedJob::id);
  if (found == started->end()) return std::nullopt;
  const Share share{.run = {job},
                    .uid = found->uid,
                    .nodes = found->nodes,
                    .node_count = found->node_count,
                    .started = found->started,
                    .time = unix_now()};
  JobHistory history{{judge::build_record({&share, 1}, [](const std::string&) { return false; })}};
  history.runs.back().by_node.clear();
  return history;
}

}  // namespace ibguard::flows
