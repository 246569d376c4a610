#include "judge/pair/survey.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "judge/pair/evidence.hpp"
#include "judge/pair/inquiry.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {
namespace {

constexpr size_t kStandIns = 3;

// What the tests so far say of each node.
class Roll {
 public:
  void add(const std::vector<PairResult>& results) {
    for (const PairResult& pair : results) {
      for (const size_t side : {0U, 1U}) {
        Entry& entry = entries_[pair.request.nodes[side]];
        entry.end = pair.ends[side];
        entry.tested |= pair.conclusive();
        if (!entry.tested) entry.attempts.push_back(pair);
        any_has_ports_ |= entry.end.absence == Absence::none;
      }
    }
  }

  bool tested(const std::string& node) { return entries_[node].tested; }

  // Not worth another timeout.
  bool absent(const std::string& node) { return entries_[node].end.absence != Absence::none; }

  std::optional<Finding> gap_in_coverage(const std::string& node) {
    const Entry& entry = entries_[node];
    if (entry.tested && entry.end.reason.empty()) return std::nullopt;
    if (entry.end.absence == Absence::no_port && any_has_ports_) {
      return port_finding(findings::kPairNoPort, {node, ""}, "");
    }
    if (!entry.end.reason.empty()) {
      return port_finding(findings::kPairNotTested, {node, ""}, entry.end.reason);
    }
    Finding finding = explain_untested(node, entry.attempts);
    finding.severity = Severity::unknown;  // the caller asked for exactly this test
    return finding;
  }

 private:
  struct Entry {
    EndState end;
    bool tested = false;
    std::vector<PairResult> attempts;
  };

  std::map<std::string, Entry> entries_;
  bool any_has_ports_ = false;
};

std::vector<std::string> distinct_names(const HostList& list) {
  std::vector<std::string> names = list.expand();
  std::set<std::string> seen;
  std::erase_if(names, [&seen](const std::string& name) { return !seen.insert(name).second; });
  return names;
}

}  // namespace

PairSurvey survey_pairs(const HostList& nodes, const HostList& cluster, Effort effort,
                        const TestPairs& test) {
  PairSurvey survey{distinct_names(nodes)};
  Roll roll;
  const auto run_round = [&](std::vector<PairRequest> round) {
    std::erase_if(round, [&roll](const PairRequest& pair) {
      return roll.absent(pair.nodes[0]) || roll.absent(pair.nodes[1]);
    });
    if (round.empty()) return;
    std::vector<PairResult> results = test(round);
    roll.add(results);
    std::ranges::move(results, std::back_inserter(survey.tests));
  };

  for (const Round& round : schedule_rounds(survey.nodes.size())) {
    std::vector<PairRequest> requests;
    for (const auto& [a, b] : round) {
      requests.push_back({{survey.nodes[a], survey.nodes[b]}, effort});
    }
    run_round(std::move(requests));
  }

  // A node whose partners were all absent, or that has none, tries its neighbours.
  for (size_t turn = 0; turn < kStandIns; ++turn) {
    std::vector<PairRequest> requests;
    for (const std::string& node : survey.nodes) {
      if (roll.tested(node) || roll.absent(node)) continue;
      std::vector<std::string> others = choose_witnesses(node, node, {nodes, cluster});
      std::erase_if(others, [&roll](const std::string& other) { return roll.absent(other); });
      if (!others.empty()) requests.push_back({{node, others[turn % others.size()]}, effort});
    }
    run_round(std::move(requests));
  }

  survey.findings = investigate(survey.tests, {nodes, cluster}, test);
  if (survey.tests.empty() && !survey.nodes.empty()) {
    const std::string& node = survey.nodes.front();
    survey.tests = test({{{node, node}, Effort::patient}});
    survey.findings = judge_loopback(survey.tests.front());
    const bool looped = survey.tests.front().conclusive();
    survey.findings.push_back(
        explain_untested(node, looped ? std::vector<PairResult>{} : survey.tests));
    survey.findings.back().severity = Severity::unknown;
    if (looped) survey.findings.back().remedy = "Probe two or more nodes.";
    return survey;
  }
  for (const std::string& node : survey.nodes) {
    if (auto gap = roll.gap_in_coverage(node)) survey.findings.push_back(std::move(*gap));
  }
  return survey;
}

std::vector<std::string> nodes_to_exclude(const PairSurvey& survey) {
  std::set<std::string> excluded;
  std::vector<const Finding*> paths;
  for (const Finding& finding : survey.findings) {
    if (finding.severity < Severity::warn) continue;
    if (finding.fault == Fault::node || finding.code == findings::kPairSuspect.code) {
      excluded.insert(finding.node);
    } else if (finding.severity == Severity::fail && !finding.peer.empty()) {
      paths.push_back(&finding);
    }
  }
  const auto avoided = [&excluded](const Finding* path) {
    return excluded.contains(path->node) || excluded.contains(path->peer);
  };
  for (std::erase_if(paths, avoided); !paths.empty(); std::erase_if(paths, avoided)) {
    std::map<std::string, int> failures;
    for (const Finding* path : paths) {
      ++failures[path->node];
      ++failures[path->peer];
    }
    excluded.insert(std::ranges::max_element(failures, {}, [](const auto& entry) {
                      return entry.second;
                    })->first);
  }
  return {excluded.begin(), excluded.end()};
}

}  // namespace ibguard::judge
