#include "flows/act/actor.hpp"

#include <algorithm>

#include "flows/act/split_fabric.hpp"
#include "judge/act/requirement.hpp"
#include "os/log.hpp"
#include "slurm/jobs.hpp"
#include "store/baselines.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kSettledRunsKept = 256;
// Of a prolog's wait, what the survey must leave for draining and requeueing.
constexpr Duration kTimeToAct = 1s;
constexpr Duration kTimeToMapSplit = 2500ms;

std::int64_t own_clock_ms() {
  return std::chrono::duration_cast<Duration>(Deadline::Clock::now().time_since_epoch()).count();
}

}  // namespace

Actor::Actor(store::Database& database) : database_(database) {}

void Actor::add_routes(wire::Routes& routes) {
  using wire::Access;
  using wire::Request;
  routes["clock"] =
      wire::answering(Access::privileged, [](Request&) { return Json(own_clock_ms()); });
  routes["prolog.fault"] = wire::answering(Access::privileged, [this](Request& request) {
    return Result<Json>(rule_on(request.body.get<FaultReport>()));
  });
  routes["patrol.begin"] = wire::answering(Access::privileged, [this](Request& request) {
    return Result<Json>(order_patrol(request.body.get<std::string>()));
  });
  routes["patrol.report"] = wire::answering(Access::privileged, [this](Request& request) {
    return take_patrol(request.body.get<PatrolReport>());
  });
  routes["drained"] =
      wire::answering(Access::any_user, [this](Request& request) { return list_drained(request); });
}

Result<Ruling> Actor::rule_on(FaultReport report) {
  const Deadline deadline = Deadline::in(Duration(report.act_before_ms - own_clock_ms()));
  if (deadline.passed()) return fail("the report of job {} came too late", report.run.job);
  const Site site = load_site();
  if (site.config_error) return tl::unexpected(*site.config_error);

  const auto cause = act_on_nodes(site, report.node, report.mode, report.findings, deadline);
  const bool refused = cause && IBGUARD_TRY(act_on_job(site, report, *cause, deadline));
  return Ruling{refused, std::move(report.findings)};
}

std::optional<Actor::Cause> Actor::act_on_nodes(const Site& site, const std::string& reporter,
                                                Mode mode, std::vector<Finding>& findings,
                                                Deadline deadline) {
  survey_.reassign_shared_faults(site, reporter, findings, deadline.earlier_by(kTimeToAct));

  std::map<std::string, std::vector<Finding>> faults_by_node;
  for (const Finding& finding : findings) {
    if (judge::is_node_failure(finding)) faults_by_node[finding.node].push_back(finding);
  }
  const auto is_observed = [&](const std::string& node) {
    return mode != Mode::enforce || mode_of(site.config, node) != Mode::enforce;
  };
  std::set<std::string> out_of_service;
  for (const auto& [node, faults] : faults_by_node) {
    if (mode_of(site.config, node) == Mode::off) continue;
    const auto drained = drainer_.drain(site, node, faults, is_observed(node), deadline);
    if (!drained) log::error("cannot drain {}: {}", node, drained.error().message);
    if (drained.value_or(false)) out_of_service.insert(node);
  }

  std::optional<Cause> gravest;
  for (const Finding& finding : findings) {
    if (finding.severity != Severity::fail || mode_of(site.config, finding.node) == Mode::off) {
      continue;
    }
    const Cause cause{judge::obstacle_of(finding, out_of_service.contains(finding.node)), finding,
                      is_observed(finding.node)};
    const auto weight = [](const Cause& c) { return std::pair(!c.observed, c.obstacle); };
    if (!gravest || weight(cause) > weight(*gravest)) gravest = cause;
  }
  return gravest;
}

std::optional<Avoidance> Actor::avoidance_for(const Site& site, const FaultReport& report,
                                              const Cause& cause, const QueuedJob& job) {
  if (cause.obstacle == judge::Obstacle::drained_node) return std::nullopt;
  std::vector<std::string> nodes = judge::side_to_avoid(cause.finding, job.required);
  if (cause.obstacle == judge::Obstacle::no_rdma) {
    if (const auto baselines = store::baseline_ports(database_)) {
      for (const auto& [node, ports] : *baselines) {
        if (site.slurm.nodes.contains(node) &&
            judge::check_requirement(ports, report.options, site.config)) {
          nodes.push_back(node);
        }
      }
    }
  }
  return Avoidance{HostList::compress(nodes), cause.finding, unix_now()};
}

Result<bool> Actor::act_on_job(const Site& site, const FaultReport& report, const Cause& cause,
                               Deadline deadline) {
  using judge::JobAction;
  const bool require_ib = report.options.require_ib;
  if (judge::job_action(cause.obstacle, require_ib, true) == JobAction::run) return false;

  std::unique_lock lock(job_mutex_, deadline.at());
  if (!lock) return fail("too busy to rule on job {} in time", report.run.job);
  if (std::ranges::count(settled_runs_, report.run) > 0) return !cause.observed;

  const QueuedJob job = IBGUARD_TRY(slurm::find_job(report.run.job, deadline));
  // Its owner cancelled it, or another component's prolog has had it requeued.
  if (job.restarts != report.run.restarts ||
      (job.state != "RUNNING" && job.state != "CONFIGURING")) {
    return true;
  }
  const JobAction action = judge::job_action(cause.obstacle, require_ib, job.can_requeue);
  if (action == JobAction::run) return false;

  const std::string reason = locate_and_describe(cause.finding);
  if (!cause.observed && action == JobAction::cancel) {
    slurm::set_remark(job, "cancelled: " + reason, deadline);
    IBGUARD_TRY(slurm::cancel(job, "ibguard: --require-ib cannot be met: " + reason, deadline));
  } else if (!cause.observed) {
    const bool requeued = IBGUARD_TRY(
        mover_.requeue(job, report, reason, avoidance_for(site, report, cause, job), deadline));
    watch_.look_now();
    if (!requeued) return false;
  }
  events_.add({.event = action == JobAction::cancel ? EventKind::cancel : EventKind::requeue,
               .observed = cause.observed,
               .node = cause.finding.node,
               .run = report.run,
               .reason = reason,
               .findings = {cause.finding}},
              site.config);
  settled_runs_.push_back(report.run);
  if (settled_runs_.size() > kSettledRunsKept) settled_runs_.pop_front();
  lock.unlock();

  // The job cannot start again while its prolog waits for us, so there is time for this.
  if (!cause.observed && action == JobAction::requeue && is_of_path(cause.finding)) {
    const auto reached = reached_by_one_end(site, cause.finding, deadline.within(kTimeToMapSplit));
    mover_.avoid_instead(job.id, cause.finding,
                         judge::side_to_avoid(cause.finding, job.required, reached));
  }
  return !cause.observed;
}

}  // namespace ibguard::flows
