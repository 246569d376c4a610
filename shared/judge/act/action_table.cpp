#include "judge/act/action_table.hpp"

#include <algorithm>

#include "model/findings_guard.hpp"

namespace ibguard::judge {
namespace {

constexpr std::string_view kReasonPrefix = "ibguard: ";
constexpr size_t kMaxReasonBytes = 200;
constexpr size_t kMaxNotices = 3;

// What could not be checked is no pass, nor is a check that did not repeat the one that failed.
bool shows_recovery(const Drain& drain, const PatrolReport& patrol) {
  const auto casts_doubt = [&](const Finding& finding) {
    const bool is_the_cause = std::ranges::count(drain.findings, finding.code, &Finding::code) > 0;
    return finding.severity == Severity::fail || (is_the_cause && finding.node == drain.node) ||
           (finding.severity == Severity::unknown && !is_of_pair(finding));
  };
  const bool needs_pair = std::ranges::any_of(drain.findings, is_of_pair);
  const bool needs_deep = std::ranges::any_of(drain.findings, is_slowness);
  return std::ranges::none_of(patrol.findings, casts_doubt) &&
         !(needs_pair && patrol.partner.empty()) &&
         !(needs_deep && patrol.depth != CheckDepth::deep);
}

}  // namespace

Obstacle obstacle_of(const Finding& failure, bool node_is_out_of_service) {
  if (failure.fault == Fault::node && node_is_out_of_service) return Obstacle::drained_node;
  if (failure.fault == Fault::site && is_limit(failure)) return Obstacle::site_limit;
  return failure.code == findings::kRequirementUnmet.code ? Obstacle::no_rdma : Obstacle::fault;
}

std::vector<std::string> notices_for(const RunNote& note) {
  if (note.mode != Mode::enforce) return {};
  const bool asked = note.options.require_ib || note.options.check == CheckDepth::deep;
  std::vector<std::string> notices;
  for (const Finding& finding : note.findings) {
    if (finding.severity < (asked ? Severity::unknown : Severity::fail)) continue;
    if (notices.size() == kMaxNotices) break;
    notices.push_back(fmt::format("ibguard: warning: {}.{}", locate_and_describe(finding),
                                  finding.fault == Fault::site ? " " + finding.remedy : ""));
  }
  return notices;
}

JobAction job_action(Obstacle obstacle, bool require_ib, bool can_requeue) {
  if (obstacle == Obstacle::site_limit) return JobAction::run;
  if (require_ib) return can_requeue ? JobAction::requeue : JobAction::cancel;
  return obstacle == Obstacle::drained_node && can_requeue ? JobAction::requeue : JobAction::run;
}

bool has_somewhere_to_go(const QueuedJob& job, const std::set<std::string>& avoided,
                         std::span<const ClusterNode> nodes) {
  if (std::ranges::any_of(avoided, [&](const auto& node) { return job.required.contains(node); })) {
    return false;
  }
  return std::ranges::any_of(job.partitions, [&](const std::string& partition) {
    const auto is_open = [&](const ClusterNode& node) {
      return node.partitions.contains(partition) && !node.out_of_service &&
             !avoided.contains(node.name);
    };
    return static_cast<size_t>(std::ranges::count_if(nodes, is_open)) >= job.node_count;
  });
}

std::vector<std::string> side_to_avoid(const Finding& fault, const HostList& required,
                                       const std::array<std::set<std::string>, 2>& reached) {
  if (!is_of_path(fault)) return {fault.node};
  std::array<std::vector<std::string>, 2> sides = {{{fault.node}, {fault.peer}}};
  for (const size_t end : {0U, 1U}) {
    sides.at(end).insert(sides.at(end).end(), reached.at(end).begin(), reached.at(end).end());
  }
  const auto cost = [&required](const std::vector<std::string>& side) {
    const auto is_required = [&](const std::string& node) { return required.contains(node); };
    return std::pair(std::ranges::any_of(side, is_required), side.size());
  };
  return cost(sides[0]) < cost(sides[1]) ? sides[0] : sides[1];
}

std::string drain_reason(const Finding& finding) {
  std::string reason = std::string(kReasonPrefix) + printable(describe(finding), kMaxReasonBytes);
  // scontrol strips quotes, and we must recognise the reason when we read it back.
  std::ranges::replace(reason, '"', '\'');
  return std::string(trim(reason));
}

bool is_our_reason(std::string_view reason) { return reason.starts_with(kReasonPrefix); }

bool count_patrol(Drain& drain, const PatrolReport& patrol, UnixTime now,
                  const Config::Patrol& rule) {
  const bool passed = shows_recovery(drain, patrol);
  drain.passes = passed ? drain.passes + 1 : 0;
  if (drain.passes == 1) drain.passing_since = now;
  return passed && !drain.waits_for_admin && drain.passes >= rule.passes &&
         std::chrono::seconds(now - drain.passing_since) >= rule.sustained_for;
}

}  // namespace ibguard::judge
