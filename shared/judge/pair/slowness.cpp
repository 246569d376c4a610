#include "judge/pair/slowness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/units.hpp"
#include "judge/pair/evidence.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {
namespace {

constexpr double kDoubtfulShareOfLink = 0.75;
constexpr double kSlowShareOfLink = 0.5;
constexpr double kDoubtfulRoundTripUs = 20;
constexpr size_t kMinRailsForTypical = 3;

// How far from other nodes' figures is slow. A software device varies with its CPUs' load.
struct Tolerance {
  double share;
  double extra_round_trip_us;
};
constexpr Tolerance kHardwareTolerance{0.7, 10};
constexpr Tolerance kSoftwareTolerance{0.15, 50'000};

bool is_slower(const Speed& speed, const Speed& reference, double link_gbps) {
  const Tolerance tolerance = link_gbps > 0 ? kHardwareTolerance : kSoftwareTolerance;
  return speed.gbps < tolerance.share * reference.gbps ||
         speed.round_trip_us > 2 * reference.round_trip_us + tolerance.extra_round_trip_us;
}

// Noise only ever slows a measurement, so the best of several is the truest.
void keep_best(std::optional<Speed>& best, const std::optional<Speed>& other) {
  if (!other) return;
  const Speed before = best.value_or(*other);
  best = {std::max(before.gbps, other->gbps), std::min(before.round_trip_us, other->round_trip_us)};
}

// The better quartile of all rails of each link rate, where there are enough to tell.
std::map<double, Speed> typical_speeds(const std::vector<PairResult>& tests) {
  std::map<double, std::vector<Speed>> measured;
  for (const PairResult& pair : tests) {
    for (const RailResult& rail : pair.rails) {
      if (rail.transfer.speed) measured[rail.link_gbps].push_back(*rail.transfer.speed);
    }
  }
  std::map<double, Speed> typical;
  for (auto& [link_gbps, speeds] : measured) {
    if (tests.size() < kMinRailsForTypical || speeds.size() < kMinRailsForTypical) continue;
    std::ranges::sort(speeds, std::greater{}, &Speed::gbps);
    typical[link_gbps].gbps = speeds[speeds.size() / 4].gbps;
    std::ranges::sort(speeds, {}, &Speed::round_trip_us);
    typical[link_gbps].round_trip_us = speeds[speeds.size() / 4].round_trip_us;
  }
  return typical;
}

bool is_doubtful(const RailResult& rail, const std::map<double, Speed>& typical) {
  if (!rail.transfer.speed) return false;
  const Speed& speed = *rail.transfer.speed;
  if (const auto others = typical.find(rail.link_gbps); others != typical.end()) {
    return is_slower(speed, others->second, rail.link_gbps);
  }
  return rail.link_gbps <= 0 || speed.gbps < kDoubtfulShareOfLink * rail.link_gbps ||
         speed.round_trip_us > kDoubtfulRoundTripUs;
}

void compare_with_witnesses(const std::array<std::string, 2>& nodes, Neighbourhood around,
                            const TestPairs& test, Evidence& evidence) {
  const auto& [a, b] = nodes;
  std::vector<PairRequest> roll_call;
  for (std::string& name : choose_witnesses(a, b, around)) roll_call.push_back({{a, name}});
  std::vector<std::string> witnesses;
  for (const PairResult& answer : test(roll_call)) {
    if (answer.any_passed()) witnesses.push_back(answer.request.nodes[1]);
  }
  witnesses.resize(2);

  const auto measure = [&](std::vector<PairRequest> round) {
    std::erase_if(round, [](const PairRequest& pair) { return pair.nodes[1].empty(); });
    for (PairRequest& pair : round) pair.effort = Effort::deep;
    evidence.add(test(round));
  };
  measure({{{a, witnesses[0]}}, {{b, witnesses[1]}}});
  measure({{{a, witnesses[1]}}, {{b, witnesses[0]}}});
  measure({{{a, b}}, {{witnesses[0], witnesses[1]}}});
}

// The best speed of `port` at this link rate, with the peers that `counts` accepts.
template <class Counts>
std::optional<Speed> best_of(const Evidence& evidence, const NodePort& port, double link_gbps,
                             const Counts& counts) {
  std::optional<Speed> best;
  for (const Sighting& seen : evidence.of(port)) {
    if (seen.rail.link_gbps == link_gbps && counts(seen.peer)) {
      keep_best(best, seen.rail.transfer.speed);
    }
  }
  return best;
}

std::optional<Finding> find_slow_node(const Evidence& evidence, const NodePort& port,
                                      double link_gbps) {
  std::set<std::string> witnesses;
  std::optional<Speed> own;
  std::optional<Speed> theirs;
  for (const Sighting& seen : evidence.of(port)) {
    if (!seen.rail.transfer.speed || seen.rail.link_gbps != link_gbps) continue;
    witnesses.insert(seen.peer.node);
    keep_best(own, seen.rail.transfer.speed);
    keep_best(theirs, best_of(evidence, seen.peer, link_gbps,
                              [&port](const NodePort& peer) { return peer != port; }));
  }
  if (witnesses.size() < 2 || !theirs || !is_slower(*own, *theirs, link_gbps)) return std::nullopt;
  Finding finding =
      port_finding(findings::kPairSlow, port, describe_speed(*own), describe_speed(*theirs));
  finding.fault = Fault::node;
  return finding;
}

std::optional<Finding> judge_speed(const Evidence& evidence, const std::array<NodePort, 2>& ends,
                                   double link_gbps, bool compared) {
  const Speed speed =
      *best_of(evidence, ends[0], link_gbps, [&](const NodePort& peer) { return peer == ends[1]; });
  if (compared) {
    std::optional<Speed> elsewhere;
    for (const NodePort& port : ends) {
      if (auto slow_node = find_slow_node(evidence, port, link_gbps)) return slow_node;
      keep_best(elsewhere,
                best_of(evidence, port, link_gbps, [](const NodePort&) { return true; }));
    }
    if (is_slower(speed, *elsewhere, link_gbps)) {
      return path_finding(findings::kPairSlow, ends, describe_speed(speed),
                          describe_speed(*elsewhere));
    }
  }
  if (speed.gbps >= kSlowShareOfLink * link_gbps) return std::nullopt;
  return path_finding(findings::kPairSlow, ends, describe_speed(speed),
                      "near " + format_rate(link_gbps));
}

}  // namespace

std::vector<Finding> investigate_slowness(const std::vector<PairResult>& first_tests,
                                          Neighbourhood around, const TestPairs& test) {
  const std::map<double, Speed> typical = typical_speeds(first_tests);
  Evidence evidence;
  evidence.add(first_tests);
  std::set<NodePort> slow_ports;
  std::vector<Finding> found;
  for (const PairResult& pair : first_tests) {
    bool compared = false;
    for (const RailResult& rail : pair.rails) {
      const auto ends = ends_of(pair, rail);
      if (!rail.transfer.speed || slow_ports.contains(ends[0]) || slow_ports.contains(ends[1])) {
        continue;
      }
      const bool doubtful = is_doubtful(rail, typical);
      if (doubtful && !std::exchange(compared, true)) {
        compare_with_witnesses(pair.request.nodes, around, test, evidence);
      }
      const auto finding = judge_speed(evidence, ends, rail.link_gbps, doubtful);
      if (!finding) continue;
      if (finding->fault == Fault::node) slow_ports.insert({finding->node, finding->subject});
      found.push_back(*finding);
    }
  }
  return found;
}

std::string describe_speed(const Speed& speed) {
  return fmt::format("{:.3g} Gb/s, {:.1f} us", speed.gbps, speed.round_trip_us);
}

}  // namespace ibguard::judge
