#pragma once

#include <string>
#include <vector>

#include "base/hostlist.hpp"
#include "model/finding.hpp"
#include "model/pair_result.hpp"

namespace ibguard::judge {

struct PairSurvey {
  std::vector<std::string> nodes;
  std::vector<PairResult> tests;  // the scheduled ones, without retests and witnesses
  std::vector<Finding> findings;
};

// Tests `nodes` in rounds of disjoint pairs, and names the bad ends. A lone node is tested with its
// neighbours in `cluster`, else with itself.
PairSurvey survey_pairs(const HostList& nodes, const HostList& cluster, Effort effort,
                        const TestPairs& test);

// The nodes to leave out of a job: those at fault, and enough ends of failed paths that none is
// left.
std::vector<std::string> nodes_to_exclude(const PairSurvey& survey);

}  // namespace ibguard::judge
