#include "judge/pair/blame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/hostlist.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {
namespace {

using Accusers = std::vector<const Sighting*>;

Accusers accusers_of(const Evidence& evidence, const NodePort& port) {
  Accusers accusers;
  if (evidence.ever_passed(port)) return accusers;
  for (const Sighting& seen : evidence.of(port)) {
    if (seen.effort == Effort::patient && seen.rail.failed() && seen.rail.mismatches.gid.empty()) {
      accusers.push_back(&seen);
    }
  }
  return accusers;
}

bool two_pass_together(const Evidence& evidence, const Accusers& accusers) {
  return std::ranges::any_of(accusers, [&](const Sighting* one) {
    return std::ranges::any_of(accusers, [&](const Sighting* other) {
      return one->peer.node != other->peer.node && evidence.passed_together(one->peer, other->peer);
    });
  });
}

// Packets pass within these ports' subnets, and never between two.
bool lacks_route(const Evidence& evidence, const std::array<NodePort, 2>& ends) {
  bool passes_within = false;
  for (const NodePort& port : ends) {
    for (const Sighting& seen : evidence.of(port)) {
      if (seen.rail.routed() ? seen.rail.passed() : seen.rail.failed()) return false;
      passes_within |= seen.rail.passed();
    }
  }
  return passes_within;
}

const FindingKind& kind_of_node_fault(Outcome outcome) {
  if (outcome == Outcome::large_lost) return findings::kPairLargePackets;
  if (outcome == Outcome::corrupt) return findings::kPairCorrupt;
  return findings::kPairUnreachable;
}

std::optional<Finding> accuse(const Evidence& evidence, const NodePort& port,
                              const std::string& partner, Outcome outcome) {
  Accusers accusers = accusers_of(evidence, port);
  if (!two_pass_together(evidence, accusers)) return std::nullopt;

  std::vector<std::string> names;
  for (const Sighting* seen : accusers) names.push_back(seen->peer.node);
  const std::string found = "fails with " + HostList::compress(names);

  std::erase_if(accusers, [](const Sighting* seen) { return seen->rail.guessed; });
  if (two_pass_together(evidence, accusers)) {
    return port_finding(kind_of_node_fault(outcome), port, found, "to pass as they do");
  }
  Finding suspicion = port_finding(findings::kPairSuspect, port, port.node + " " + found);
  suspicion.peer = partner;
  return suspicion;
}

}  // namespace

std::vector<NodePort> unproven_accusers(const Evidence& evidence, const NodePort& port) {
  const Accusers accusers = accusers_of(evidence, port);
  std::vector<NodePort> ports;
  if (two_pass_together(evidence, accusers)) return ports;
  for (const Sighting* seen : accusers) {
    if (std::ranges::count(ports, seen->peer) == 0) ports.push_back(seen->peer);
  }
  return ports;
}

std::vector<Finding> blame(const Evidence& evidence, const PairResult& retest,
                           const RailResult& rail) {
  const auto ends = ends_of(retest, rail);
  if (rail.routed() && lacks_route(evidence, ends)) {
    Finding unrouted = path_finding(findings::kGidMismatch, ends, rail.subnets, "a route");
    if (retest.any_passed()) unrouted.severity = Severity::warn;
    return {unrouted};
  }

  std::vector<Finding> found;
  for (const size_t side : {0U, 1U}) {
    auto accused = accuse(evidence, ends[side], ends[1 - side].node, rail.transfer.outcome);
    if (accused) found.push_back(std::move(*accused));
  }
  if (!found.empty()) return found;

  const bool maybe_by_design = rail.guessed && retest.any_passed();
  return {path_finding(maybe_by_design ? findings::kPairRailGuess : findings::kPairPath, ends,
                       rail.transfer.detail)};
}

}  // namespace ibguard::judge
