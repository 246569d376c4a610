#pragma once

#include <deque>
#include <mutex>

#include "flows/act/drainer.hpp"
#include "flows/act/event_log.hpp"
#include "flows/act/fault_watch.hpp"
#include "flows/act/mover.hpp"
#include "flows/act/survey.hpp"
#include "judge/act/action_table.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// The one part of ibguard that changes nodes and jobs. It must outlive its routes.
class Actor {
 public:
  explicit Actor(store::Database& database);

  void add_routes(wire::Routes& routes);

 private:
  // The gravest failure, once nodes have been dealt with.
  struct Cause {
    judge::Obstacle obstacle;
    Finding finding;
    bool observed;
  };

  Result<Ruling> rule_on(FaultReport report);
  std::optional<Cause> act_on_nodes(const Site& site, const std::string& reporter, Mode mode,
                                    std::vector<Finding>& findings, Deadline deadline);
  Result<bool> act_on_job(const Site& site, const FaultReport& report, const Cause& cause,
                          Deadline deadline);
  std::optional<Avoidance> avoidance_for(const Site& site, const FaultReport& report,
                                         const Cause& cause, const QueuedJob& job);
  Result<PatrolOrders> order_patrol(const std::string& node);
  Result<Json> take_patrol(PatrolReport report);
  Result<Json> list_drained(const wire::Request& request);

  store::Database& database_;
  EventLog events_{database_};
  FaultSurvey survey_{database_};
  Drainer drainer_{database_, events_};
  Mover mover_{database_, events_};
  FaultWatch watch_{mover_};
  std::timed_mutex job_mutex_;
  std::deque<RunId> settled_runs_;  // the latest: all nodes of a large job may report one run
};

}  // namespace ibguard::flows
