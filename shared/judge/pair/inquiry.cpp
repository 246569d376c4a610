#include "judge/pair/inquiry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "judge/pair/blame.hpp"
#include "judge/pair/slowness.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {
namespace {

// Calls `visit(port, partner)` for both ends of each failed rail.
template <class Visit>
void for_each_suspect(const std::vector<PairResult>& tests, const Visit& visit) {
  for (const PairResult& pair : tests) {
    for (const RailResult& rail : pair.rails) {
      if (!rail.failed()) continue;
      const auto [a, b] = ends_of(pair, rail);
      visit(a, b.node);
      visit(b, a.node);
    }
  }
}

class Inquiry {
 public:
  Inquiry(Neighbourhood around, const TestPairs& test) : around_(around), test_(test) {}

  std::vector<Finding> run(const std::vector<PairResult>& first_tests) {
    evidence_.add(first_tests);
    const auto retests = ask(retests_and_witnesses(first_tests));
    ask(tests_among_witnesses(first_tests));
    for (const PairResult& first : first_tests) {
      const auto retest = retests.find({first.request.nodes, Effort::patient});
      const bool retested = first.any_failed() && retest != retests.end();
      if (retested) report_failures(first, retest->second);
      report_mismatches(first, first.any_passed() || (retested && retest->second.any_passed()));
    }
    for (Finding& slow : investigate_slowness(first_tests, around_, test_)) report(std::move(slow));
    return std::move(findings_);
  }

 private:
  std::map<PairRequest, PairResult> ask(const std::set<PairRequest>& requests) {
    std::map<PairRequest, PairResult> by_request;
    if (requests.empty()) return by_request;
    const auto results = test_({requests.begin(), requests.end()});
    evidence_.add(results);
    for (const PairResult& result : results) by_request.emplace(result.request, result);
    return by_request;
  }

  std::set<PairRequest> retests_and_witnesses(const std::vector<PairResult>& first_tests) const {
    std::set<PairRequest> requests;
    for (const PairResult& pair : first_tests) {
      if (pair.any_failed()) requests.insert({pair.request.nodes, Effort::patient});
    }
    std::set<std::string> asked;
    for_each_suspect(first_tests, [&](const NodePort& port, const std::string& partner) {
      if (evidence_.ever_passed(port) || !asked.insert(port.node).second) return;
      // The suspect drives, so that if it merely stalls, its timeouts stall with it.
      for (std::string& witness : choose_witnesses(port.node, partner, around_)) {
        requests.insert({{port.node, std::move(witness)}, Effort::patient});
      }
    });
    return requests;
  }

  // Only a pass counts here, so these tests need not be patient.
  std::set<PairRequest> tests_among_witnesses(const std::vector<PairResult>& first_tests) const {
    std::set<PairRequest> requests;
    for_each_suspect(first_tests, [&](const NodePort& port, const std::string&) {
      const std::vector<NodePort> accusers = unproven_accusers(evidence_, port);
      for (size_t i = 0; i < accusers.size(); ++i) {
        const auto [a, b] = std::minmax(accusers[i].node, accusers[(i + 1) % accusers.size()].node);
        if (a != b) requests.insert({{a, b}, Effort::quick});
      }
    });
    return requests;
  }

  void report_failures(const PairResult& first, const PairResult& retest) {
    for (const RailResult& suspected : first.rails) {
      if (!suspected.failed() || !suspected.mismatches.gid.empty()) continue;
      const auto rail = std::ranges::find(retest.rails, suspected.ports, &RailResult::ports);
      if (rail == retest.rails.end() || rail->transfer.outcome == Outcome::inconclusive) {
        const std::string cause =
            rail == retest.rails.end() ? retest.why_inconclusive() : rail->transfer.detail;
        report(path_finding(findings::kPairNotTested, ends_of(first, suspected),
                            "failed once, and could not be retested: " + cause));
      } else if (rail->failed()) {
        for (Finding& finding : blame(evidence_, retest, *rail)) report(std::move(finding));
      }
    }
  }

  void report_mismatches(const PairResult& pair, bool some_rail_works) {
    const auto& [a, b] = pair.request.nodes;
    if (!pair.no_shared_rail.empty()) {
      report(path_finding(findings::kFabricMismatch, {{{a, ""}, {b, ""}}}, pair.no_shared_rail));
    }
    for (const RailResult& rail : pair.rails) {
      const auto report_if_any = [&](const FindingKind& kind, const std::string& difference) {
        if (difference.empty()) return;
        Finding finding = path_finding(kind, ends_of(pair, rail), difference);
        if (some_rail_works || !pair.conclusive()) finding.severity = Severity::warn;
        report(std::move(finding));
      };
      report_if_any(findings::kMtuMismatch, rail.mismatches.mtu);
      report_if_any(findings::kPartitionMismatch, rail.mismatches.partition);
      report_if_any(findings::kGidMismatch, rail.mismatches.gid);
    }
  }

  // A bad node fails with each of its partners, and is named once.
  void report(Finding finding) {
    const bool about_one_port = finding.code == findings::kPairSuspect.code;
    if (reported_
            .insert(
                {finding.code, finding.node, finding.subject, about_one_port ? "" : finding.peer})
            .second) {
      findings_.push_back(std::move(finding));
    }
  }

  Neighbourhood around_;
  const TestPairs& test_;
  Evidence evidence_;
  std::set<std::array<std::string, 4>> reported_;
  std::vector<Finding> findings_;
};

bool untestable_by_design(const PairResult& pair) {
  const auto any_end = [&pair](Absence absence) {
    return std::ranges::count(pair.ends, absence, &EndState::absence) > 0;
  };
  return any_end(Absence::no_port) || any_end(Absence::without_rc) || !pair.no_shared_rail.empty();
}

}  // namespace

std::vector<Finding> investigate(const std::vector<PairResult>& first_tests, Neighbourhood around,
                                 const TestPairs& test) {
  return Inquiry(around, test).run(first_tests);
}

Finding explain_untested(const std::string& node, const std::vector<PairResult>& attempts) {
  std::set<std::string> causes;
  for (const PairResult& attempt : attempts) causes.insert(attempt.why_inconclusive());
  if (attempts.empty()) causes.insert("no partner");
  Finding finding = port_finding(findings::kPairNotTested, {node, ""},
                                 fmt::format("{}", fmt::join(causes, "; ")));
  if (!attempts.empty() && std::ranges::all_of(attempts, untestable_by_design)) {
    finding.severity = Severity::note;
  }
  return finding;
}

std::vector<Finding> judge_loopback(const PairResult& loopback) {
  std::vector<Finding> found;
  for (const RailResult& rail : loopback.rails) {
    if (!rail.failed()) continue;
    found.push_back(
        port_finding(findings::kLoopbackFailed, ends_of(loopback, rail)[0], rail.transfer.detail));
  }
  return found;
}

}  // namespace ibguard::judge
