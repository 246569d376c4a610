#pragma once

#include <string>
#include <vector>

#include "judge/pair/partners.hpp"
#include "model/finding.hpp"
#include "model/pair_result.hpp"

namespace ibguard::judge {

// Judges the speeds in `first_tests` against the link's rate and other nodes. A doubtful pair is
// measured again and with two witnesses, never with two streams on one node.
std::vector<Finding> investigate_slowness(const std::vector<PairResult>& first_tests,
                                          Neighbourhood around, const TestPairs& test);

// "312 Gb/s, 2.1 us"
std::string describe_speed(const Speed& speed);

}  // namespace ibguard::judge
