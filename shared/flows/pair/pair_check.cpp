#include "flows/pair/pair_check.hpp"

#include "flows/pair/daemon_tester.hpp"
#include "flows/pair/silent_partners.hpp"
#include "judge/pair/evidence.hpp"
#include "judge/pair/inquiry.hpp"
#include "model/findings_pair.hpp"
#include "os/paths.hpp"

namespace ibguard::flows {
namespace {

// Only the last of `attempts` can be conclusive.
PairCheck conclude(const DaemonTester& tester, const HostList& job, const std::string& node,
                   const std::vector<PairResult>& attempts) {
  PairCheck check;
  check.findings = judge::investigate(
      attempts, {job, tester.site.slurm.nodes},
      [&tester](const std::vector<PairRequest>& requests) { return tester.test_all(requests); });
  if (attempts.empty() || !attempts.back().conclusive()) {
    check.findings.push_back(judge::explain_untested(node, attempts));
  } else if (std::ranges::count(check.findings, findings::kPairNotTested.code, &Finding::code) ==
             0) {
    check.partner = attempts.back().request.nodes[1];
    if (const std::string& left_out = attempts.back().ends[0].reason; !left_out.empty()) {
      check.findings.push_back(judge::port_finding(findings::kPairNotTested, {node, ""}, left_out));
      check.findings.back().severity = Severity::note;  // the other rails were
    }
  }
  return check;
}

std::vector<PairResult> try_ring_partners(const DaemonTester& tester, const HostList& ring,
                                          Effort effort) {
  SilentPartners silent(std::string(paths::kRunDir) + "/silent");
  std::vector<PairResult> attempts;
  for (const std::string& partner : judge::ring_partners(ring, tester.site.node)) {
    const PairResult& attempt = attempts.emplace_back(
        tester.test({{tester.site.node, partner}, effort}, silent.connect_timeout(partner)));
    if (tester.deadline.passed()) break;
    if (attempt.ends[1].absence == Absence::silent) {
      silent.remember(partner);
    } else {
      silent.forget(partner);
    }
    if (attempt.conclusive() || attempt.ends[0].absence != Absence::none) break;
  }
  return attempts;
}

}  // namespace

PairCheck check_ring_partner(const Site& site, const HostList& ring,
                             const std::vector<ComputePort>& ports,
                             std::shared_ptr<verbs::Devices> devices, CheckDepth depth,
                             Deadline deadline) {
  // A node without a working port has nothing to test; its own check says whether that is wrong.
  if (ports.empty() || ring.size() < 2) return {};

  const DaemonTester tester{site, deadline, {{std::move(devices), ports}}};
  const std::vector<PairResult> attempts = try_ring_partners(tester, ring, effort_for(depth));
  PairCheck check = conclude(tester, ring, site.node, attempts);
  if (std::ranges::none_of(attempts, &PairResult::conclusive)) {
    const PairResult loopback = tester.test({{site.node, site.node}, Effort::patient});
    std::ranges::move(judge::judge_loopback(loopback), std::back_inserter(check.findings));
  }
  override_severities(site.config, check.findings);
  return check;
}

PairCheck check_remote_pair(const Site& site, const std::string& a, const std::string& b,
                            CheckDepth depth, Deadline deadline) {
  const DaemonTester tester{site, deadline};
  PairCheck check = conclude(tester, HostList{}, a, {tester.test({{a, b}, effort_for(depth)})});
  override_severities(site.config, check.findings);
  return check;
}

}  // namespace ibguard::flows
