#pragma once

#include <vector>

#include "judge/pair/partners.hpp"
#include "model/finding.hpp"
#include "model/pair_result.hpp"

namespace ibguard::judge {

// Turns first tests into findings. For those that failed it has `test` run a patient retest and
// ask witnesses, in one batch, and at most one more in which witnesses test each other. A healthy
// quick test costs no call at all.
std::vector<Finding> investigate(const std::vector<PairResult>& first_tests, Neighbourhood around,
                                 const TestPairs& test);

// What to say of a node whose `attempts` were all inconclusive.
Finding explain_untested(const std::string& node, const std::vector<PairResult>& attempts);

// Warns of each port that failed its test with itself.
std::vector<Finding> judge_loopback(const PairResult& loopback);

}  // namespace ibguard::judge
