#pragma once

#include <compare>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/pair_result.hpp"

namespace ibguard::judge {

struct NodePort {
  std::string node;
  std::string port;

  auto operator<=>(const NodePort&) const = default;
};

std::array<NodePort, 2> ends_of(const PairResult& pair, const RailResult& rail);

// One test of a port, from whichever end it was driven.
struct Sighting {
  NodePort peer;
  Effort effort;
  RailResult rail;
};

// All that the tests of one inquiry have shown, by port.
class Evidence {
 public:
  void add(const std::vector<PairResult>& results);

  std::span<const Sighting> of(const NodePort& port) const;
  bool ever_passed(const NodePort& port) const;
  bool passed_together(const NodePort& a, const NodePort& b) const;

 private:
  std::map<NodePort, std::vector<Sighting>> sightings_;
};

Finding port_finding(const FindingKind& kind, const NodePort& port, std::string found,
                     std::string expected = {});

// Its `found` names both ends before `what`, since a drain or hold reason shows nothing else.
Finding path_finding(const FindingKind& kind, const std::array<NodePort, 2>& ends,
                     std::string_view what, std::string expected = {});

}  // namespace ibguard::judge
