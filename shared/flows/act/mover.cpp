#include "flows/act/mover.hpp"

#include <algorithm>
#include <set>

#include "judge/act/action_table.hpp"
#include "os/log.hpp"
#include "slurm/jobs.hpp"
#include "slurm/nodes.hpp"
#include "store/actions.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kFollowTimeout = 10s;
constexpr Duration kClosePause = 300ms;
constexpr Duration kSlackPause = 5s;
// slurmd refuses a launch credential that is not a whole second newer than the last revocation.
constexpr Duration kCredentialGap = 1100ms;

std::set<std::string> names_in(const std::string& host_list) {
  const auto names = HostList::parse(host_list).value_or(HostList{}).expand();
  return {names.begin(), names.end()};
}

std::string host_list_of(const std::set<std::string>& names) {
  return HostList::compress({names.begin(), names.end()});
}

}  // namespace

Mover::Mover(store::Database& database, EventLog& events) : database_(database), events_(events) {
  const std::scoped_lock lock(mutex_);
  for (const MovedJob& moved : store::load_moved_jobs(database).value_or(std::vector<MovedJob>{})) {
    jobs_[moved.refused.job].moved = moved;
  }
  follower_.wake();
}

Result<bool> Mover::requeue(const QueuedJob& job, const FaultReport& report,
                            const std::string& reason, std::optional<Avoidance> avoidance,
                            Deadline deadline) {
  const std::unique_lock lock(mutex_, deadline.at());
  if (!lock) return fail("too busy to requeue job {} in time", job.id);

  MovedJob moved = jobs_[job.id].moved;
  if (report.run.restarts != moved.refused.restarts + 1) moved.moves = 0;
  moved.refused = report.run;
  moved.uid = job.uid;
  moved.options = report.options;
  moved.reason = reason;
  moved.restarting = true;
  moved.held = false;
  if (avoidance) {
    ++moved.moves;
    moved.avoided.push_back(std::move(*avoidance));
  }
  jobs_[job.id] = {.moved = moved};
  follower_.wake();
  IBGUARD_TRY(store::save_moved_job(database_, moved));

  // scontrol's exit status does not tell: only the job's state does.
  const Status asked = slurm::requeue_if_running(job, deadline);
  const QueuedJob after = IBGUARD_TRY(slurm::find_job(job.id, Deadline::in(kFollowTimeout)));
  if (after.restarts > report.run.restarts) return true;
  if (!asked) log::warning("job {}: {}", job.id, asked.error().message);
  return false;
}

void Mover::avoid_instead(std::uint32_t job, const Finding& fault,
                          const std::vector<std::string>& nodes) {
  const std::scoped_lock lock(mutex_);
  const auto followed = jobs_.find(job);
  if (followed == jobs_.end()) return;
  for (Avoidance& avoided : followed->second.moved.avoided) {
    if (avoided.fault == fault) avoided.nodes = HostList::compress(nodes);
  }
  followed->second.needs_placing = true;
}

std::vector<MovedJob> Mover::waiting_jobs() {
  const std::scoped_lock lock(mutex_);
  std::vector<MovedJob> waiting;
  for (const auto& [id, followed] : jobs_) {
    if (followed.waiting) waiting.push_back(followed.moved);
  }
  return waiting;
}

void Mover::forget_fault(const Finding& fault) {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, followed] : jobs_) {
    const auto is_cleared = [&](const Avoidance& avoided) { return avoided.fault == fault; };
    if (std::erase_if(followed.moved.avoided, is_cleared) == 0) continue;
    followed.moved.moves = 0;
    followed.needs_placing = true;
  }
  follower_.wake();
}

Status Mover::forget(std::uint32_t id) {
  jobs_.erase(id);
  return store::forget_moved_job(database_, id);
}

// One query finds the jobs that need anything; each of those is then read again under the lock.
std::optional<Duration> Mover::follow_all() {
  std::vector<std::uint32_t> ids;
  std::unique_lock lock(mutex_);
  ids.reserve(jobs_.size());
  for (const auto& [id, followed] : jobs_) ids.push_back(id);
  lock.unlock();
  if (ids.empty()) return std::nullopt;
  const auto queue = slurm::find_jobs(ids, Deadline::in(kFollowTimeout));
  if (!queue) return kSlackPause;

  Duration pause = kSlackPause;
  for (const std::uint32_t id : ids) {
    const std::scoped_lock one_job(mutex_);
    Followed& followed = jobs_.at(id);
    const auto job = queue->find(id);
    if (followed.moved.restarting && !followed.closely_until.passed()) pause = kClosePause;
    if (job != queue->end() && !has_ended(job->second.state)) {
      const bool pending = job->second.state == "PENDING";
      followed.waiting = pending || followed.moved.restarting;
      const bool needs_nothing =
          !followed.moved.restarting &&
          !(pending && (followed.needs_placing || job->second.reason == "BadConstraints"));
      if (needs_nothing || job->second.state == "COMPLETING") continue;
    }
    if (const Status done = follow(id, Deadline::in(kFollowTimeout)); !done) {
      log::warning("job {}: {}", id, done.error().message);
    }
  }
  return pause;
}

Status Mover::follow(std::uint32_t id, Deadline deadline) {
  const auto job = slurm::find_job(id, deadline);
  if (!job && job.error().errno_value != ENOENT) return tl::unexpected(job.error());
  if (!job || has_ended(job->state)) return forget(id);

  Followed& followed = jobs_.at(id);
  MovedJob& moved = followed.moved;
  if (job->state == "PENDING") {
    if (job->reason == "BadConstraints" && !moved.excluded.empty()) {
      moved.moves = judge::kMaxMovesInARow + 1;  // the nodes that are left do not suit it
      followed.needs_placing = true;
    }
    if (followed.needs_placing) IBGUARD_TRY(place(moved, *job, deadline));
    followed.needs_placing = false;
    if (moved.restarting) IBGUARD_TRY(restart(followed, *job, deadline));
  } else if (job->state != "COMPLETING") {
    moved.restarting = false;
  }
  const bool nothing_to_undo =
      !moved.restarting && !moved.held && moved.excluded.empty() && moved.avoided.empty();
  return nothing_to_undo ? forget(id) : store::save_moved_job(database_, moved);
}

Status Mover::place(MovedJob& moved, const QueuedJob& job, Deadline deadline) {
  if (moved.avoided.empty() && moved.excluded.empty() && !moved.held) return {};

  const std::string before =
      HostList::compress(IBGUARD_TRY(slurm::excluded_nodes(job, deadline)).expand());
  std::set<std::string> owners = names_in(before);
  for (const std::string& ours : names_in(moved.excluded)) owners.erase(ours);
  std::set<std::string> wanted = owners;
  for (const Avoidance& avoided : moved.avoided) wanted.merge(names_in(avoided.nodes));

  const auto nodes = IBGUARD_TRY(slurm::list_nodes(deadline));
  const bool hold = !moved.avoided.empty() && (moved.moves > judge::kMaxMovesInARow ||
                                               !judge::has_somewhere_to_go(job, wanted, nodes));
  // Slurm would put a job that cannot run without excluded nodes in a hold of its own.
  if (hold) {
    wanted = owners;
    IBGUARD_TRY(set_hold(moved, job, true, deadline));
  }
  const std::string after = host_list_of(wanted);
  if (after != before) {
    std::erase_if(wanted, [&owners](const std::string& node) { return owners.contains(node); });
    MovedJob either_way = moved;
    either_way.excluded += "," + host_list_of(wanted);
    IBGUARD_TRY(store::save_moved_job(database_, either_way));
    IBGUARD_TRY(slurm::set_excluded_nodes(job, after, deadline));
    moved.excluded = host_list_of(wanted);
  }
  return hold ? Status{} : set_hold(moved, job, false, deadline);
}

Status Mover::set_hold(MovedJob& moved, const QueuedJob& job, bool hold, Deadline deadline) {
  const bool is_held = job.reason.starts_with("JobHeld");
  if (hold && is_held) return {};  // by us already, or by someone whose hold is not ours to lift
  IBGUARD_TRY(
      slurm::set_remark(job, hold ? "held until this clears: " + moved.reason : "", deadline));
  if (!hold && (!moved.held || job.reason != "JobHeldUser")) {
    moved.held = false;
    return {};
  }

  if (hold) {
    moved.held = true;
    IBGUARD_TRY(store::save_moved_job(database_, moved));
  }
  IBGUARD_TRY(hold ? slurm::hold(job, deadline) : slurm::release(job, deadline));
  moved.held = hold;
  Event event{.event = hold ? EventKind::hold : EventKind::release,
              .run = moved.refused,
              .reason = hold ? moved.reason : "the fault has cleared"};
  if (hold) {
    event.node = moved.avoided.back().fault.node;
    event.findings = {moved.avoided.back().fault};
  }
  events_.add(std::move(event), load_site().config);
  return {};
}

// Only once COMPLETING has ended: until then a slower prolog or epilog resets the delay.
Status Mover::restart(Followed& followed, const QueuedJob& job, Deadline deadline) {
  slurm::JobsById parts = {{job.id, job}};
  if (job.handle != job.whole_handle) {
    parts =
        IBGUARD_TRY(slurm::find_jobs({*parse_number<std::uint32_t>(job.whole_handle)}, deadline));
  }
  for (const auto& [id, part] : parts) {
    if (part.state != "PENDING") return {};
  }
  if (!followed.may_start) followed.may_start = Deadline::in(kCredentialGap);
  if (!followed.may_start->passed()) return {};
  for (const auto& [id, part] : parts) IBGUARD_TRY(slurm::start_now(part, deadline));
  followed.moved.restarting = false;
  return {};
}

}  // namespace ibguard::flows
