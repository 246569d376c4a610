#include "flows/act/drainer.hpp"

#include "flows/act/survey.hpp"
#include "judge/act/action_table.hpp"
#include "judge/act/drain_cap.hpp"
#include "os/log.hpp"
#include "slurm/nodes.hpp"
#include "store/actions.hpp"

namespace ibguard::flows {
namespace {

constexpr UnixTime kSecondsInADay = 86'400;

// An observed node stays in service and fails job after job; that is one drain, not many.
constexpr Duration kObservedDrainLasts = 1h;

}  // namespace

Result<bool> Drainer::is_under_cap(const Site& site, const std::string& node, bool observing,
                                   Deadline deadline) {
  const LikeNodes like(site, database_);
  size_t drained = 0;
  for (const ClusterNode& other : IBGUARD_TRY(slurm::list_nodes(deadline))) {
    const bool ours = (other.drained && judge::is_our_reason(other.reason)) ||
                      (observing && observed_until_.contains(other.name));
    if (ours && like.may_be_alike(node, other.name)) ++drained;
  }
  if (judge::may_drain(drained, like.count(node), site.config.actions.drain_cap_percent)) {
    return true;
  }
  log::warning("{} is faulty but stays in service: {} like nodes are drained, which is the cap",
               node, drained);
  return false;
}

Result<bool> Drainer::drain(const Site& site, const std::string& node,
                            const std::vector<Finding>& faults, bool observing, Deadline deadline) {
  const std::unique_lock lock(mutex_, deadline.at());
  if (!lock) return fail("too busy to judge {} in time", node);

  std::erase_if(observed_until_, [](const auto& entry) { return entry.second.passed(); });
  if (observing && observed_until_.contains(node)) {
    observed_until_.at(node) = Deadline::in(kObservedDrainLasts);
    return true;
  }
  // Every job that was starting on a faulty node reports it; only the first needs the cap.
  if (IBGUARD_TRY(slurm::find_node(node, deadline)).out_of_service) return true;
  const bool under_cap = IBGUARD_TRY(is_under_cap(site, node, observing, deadline));
  // Read again, to leave the least time in which an admin's own drain could be overwritten.
  const ClusterNode state = IBGUARD_TRY(slurm::find_node(node, deadline));
  if (state.out_of_service) return true;
  if (!under_cap || state.in_transition) return false;

  const std::string reason = judge::drain_reason(faults.front());
  if (observing) {
    observed_until_.emplace(node, Deadline::in(kObservedDrainLasts));
  } else {
    const auto earlier =
        IBGUARD_TRY(store::count_drains(database_, node, unix_now() - kSecondsInADay));
    // Saved first: a drain that we forgot could never be undone.
    IBGUARD_TRY(store::save_drain(
        database_, {.node = node,
                    .since = unix_now(),
                    .reason = reason,
                    .findings = faults,
                    .waits_for_admin = earlier + 1 >= judge::kDrainsADayBeforeAdmin}));
    IBGUARD_TRY(slurm::drain(node, reason, deadline));
  }
  events_.add({.event = EventKind::drain,
               .observed = observing,
               .node = node,
               .reason = reason,
               .findings = faults},
              site.config);
  return true;
}

Result<std::optional<Drain>> Drainer::own_drain(const ClusterNode& node) {
  if (!node.drained) return std::nullopt;
  auto drain = IBGUARD_TRY(store::load_drain(database_, node.name));
  return drain && drain->reason == node.reason ? drain : std::nullopt;
}

Result<std::vector<Drain>> Drainer::own_drains(Deadline deadline) {
  std::vector<Drain> drains;
  for (const ClusterNode& node : IBGUARD_TRY(slurm::list_nodes(deadline))) {
    if (auto drain = IBGUARD_TRY(own_drain(node))) drains.push_back(std::move(*drain));
  }
  return drains;
}

Result<bool> Drainer::count_patrol(const Site& site, const PatrolReport& patrol,
                                   Deadline deadline) {
  const std::string& node = patrol.node;
  const std::unique_lock lock(mutex_, deadline.at());
  if (!lock) return fail("too busy to judge {} in time", node);

  const ClusterNode state = IBGUARD_TRY(slurm::find_node(node, deadline));
  auto drain = IBGUARD_TRY(own_drain(state));
  if (!drain || state.in_transition) return false;
  const bool due = judge::count_patrol(*drain, patrol, unix_now(), site.config.patrol);
  IBGUARD_TRY(store::save_drain(database_, *drain));
  if (!due) return false;

  IBGUARD_TRY(slurm::undrain(node, deadline));
  IBGUARD_TRY(store::forget_drain(database_, node));
  events_.add({.event = EventKind::node_return,
               .node = node,
               .reason = fmt::format("passed {} patrols in a row", drain->passes),
               .findings = drain->findings},
              site.config);
  return true;
}

}  // namespace ibguard::flows
