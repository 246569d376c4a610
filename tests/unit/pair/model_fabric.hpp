#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "judge/pair/inquiry.hpp"

namespace ibguard::test {

// A cluster of nodes n0, n1, ... with ports r0, r1, ..., whose faults a test describes.
struct ModelFabric {
  explicit ModelFabric(int size, int rail_count = 1);

  HostList nodes;
  int rails;
  std::set<int> silent;

  // Changes a healthy result into what these two nodes would see on this rail.
  std::function<void(int a, int b, int rail, Effort, RailResult&)> shape = [](auto&&...) {};
  void cut(std::function<bool(int a, int b, int rail)> is_cut, Outcome how = Outcome::unreachable);

  std::vector<std::vector<PairRequest>> batches;  // all that was asked
  TestPairs tester();

  // What the prolog of `node` finds.
  std::vector<Finding> check(int node, const HostList& job, Effort effort = Effort::quick);
};

int number_of(const std::string& node);

// "pair-path n1 n2 r0"
std::vector<std::string> in_brief(const std::vector<Finding>& findings);

}  // namespace ibguard::test
