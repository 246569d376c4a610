#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "flows/act/event_log.hpp"
#include "flows/site.hpp"
#include "model/action.hpp"
#include "os/background_task.hpp"

namespace ibguard::flows {

// Requeues jobs, then brings each one's exclusions, hold and start time in line with the faults
// that it must avoid, until it has ended. What it means to do is stored before it is done, so that
// a restart picks up where it left off.
class Mover {
 public:
  Mover(store::Database& database, EventLog& events);

  // Whether the run is over: false if Slurm left it running.
  Result<bool> requeue(const QueuedJob& job, const FaultReport& report, const std::string& reason,
                       std::optional<Avoidance> avoidance, Deadline deadline);

  void avoid_instead(std::uint32_t job, const Finding& fault,
                     const std::vector<std::string>& nodes);

  // Those that are waiting in the queue.
  std::vector<MovedJob> waiting_jobs();

  void forget_fault(const Finding& fault);

 private:
  struct Followed {
    MovedJob moved;
    bool waiting = true;
    bool needs_placing = true;
    Deadline closely_until = Deadline::in(60s);
    std::optional<Deadline> may_start;
  };

  std::optional<Duration> follow_all();
  Status follow(std::uint32_t id, Deadline deadline);
  Status place(MovedJob& moved, const QueuedJob& job, Deadline deadline);
  Status set_hold(MovedJob& moved, const QueuedJob& job, bool hold, Deadline deadline);
  Status restart(Followed& followed, const QueuedJob& job, Deadline deadline);
  Status forget(std::uint32_t id);

  store::Database& database_;
  EventLog& events_;
  std::timed_mutex mutex_;
  std::map<std::uint32_t, Followed> jobs_;
  os::BackgroundTask follower_{[this] { return follow_all(); }};
};

}  // namespace ibguard::flows
