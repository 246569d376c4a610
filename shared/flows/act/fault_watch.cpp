#include "flows/act/fault_watch.hpp"

#include <algorithm>

#include "flows/act/survey.hpp"
#include "flows/pair/pair_check.hpp"
#include "judge/act/action_table.hpp"
#include "judge/act/requirement.hpp"
#include "os/threads.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kRetestPause = 5s;
constexpr Duration kRetestTimeout = 10s;
constexpr size_t kFaultsPerRound = 8;
constexpr UnixTime kSecondsBeforeFirstRetest = 4;
// A fault that cannot be retested must not hold a job for ever: its next prolog will tell.
constexpr UnixTime kSecondsWithoutRetest = 600;

struct Suspect {
  Avoidance avoidance;
  JobOptions options;
};

Verdict retest(const Site& site, const Suspect& suspect) {
  const Finding& fault = suspect.avoidance.fault;
  const Deadline deadline = Deadline::in(kRetestTimeout);
  const auto survey = survey_node(site, fault.node, deadline);
  if (!survey) return Verdict::unknown;
  const Verdict of_node = verdict_of(survey->findings);
  if (of_node == Verdict::fail || of_node == Verdict::unknown) return of_node;
  if (judge::check_requirement(survey->ports, suspect.options, site.config)) return Verdict::fail;
  if (!judge::is_of_pair(fault)) return Verdict::pass;

  // A node that witnesses blamed, and that the cap spared, has no one peer.
  const HostList& nodes = site.slurm.nodes;
  const auto index = nodes.index_of(fault.node);
  const std::string peer = fault.peer.empty() && index ? nodes.at(*index + 1) : fault.peer;

  const PairCheck pair = check_remote_pair(site, fault.node, peer, CheckDepth::quick, deadline);
  if (verdict_of(pair.findings) == Verdict::fail) return Verdict::fail;
  return pair.partner.empty() ? Verdict::unknown : Verdict::pass;
}

}  // namespace

std::optional<Duration> FaultWatch::retest_some() {
  const std::vector<MovedJob> waiting = mover_.waiting_jobs();
  if (waiting.empty()) return std::nullopt;

  std::vector<Suspect> suspects;
  for (const MovedJob& job : waiting) {
    for (const Avoidance& avoided : job.avoided) {
      const auto is_same = [&](const Suspect& s) { return s.avoidance.fault == avoided.fault; };
      if (unix_now() - avoided.since >= kSecondsBeforeFirstRetest &&
          std::ranges::none_of(suspects, is_same)) {
        suspects.push_back({avoided, job.options});
      }
    }
  }
  if (suspects.size() > kFaultsPerRound) {
    turn_ = (turn_ + kFaultsPerRound) % suspects.size();
    std::ranges::rotate(suspects, suspects.begin() + static_cast<std::ptrdiff_t>(turn_));
    suspects.resize(kFaultsPerRound);
  }

  const Site site = load_site();
  const auto verdicts =
      os::map_in_parallel(suspects, [&site](const Suspect& s) { return retest(site, s); });
  for (size_t i = 0; i < suspects.size(); ++i) {
    const Avoidance& avoided = suspects[i].avoidance;
    const bool given_up =
        verdicts[i] == Verdict::unknown && unix_now() - avoided.since > kSecondsWithoutRetest;
    const bool enforced = mode_of(site.config, avoided.fault.node) == Mode::enforce;
    if (verdicts[i] == Verdict::pass || given_up || !enforced) mover_.forget_fault(avoided.fault);
  }
  return kRetestPause;
}

}  // namespace ibguard::flows
