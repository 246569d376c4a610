#include "judge/pair/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ibguard::judge {

std::array<NodePort, 2> ends_of(const PairResult& pair, const RailResult& rail) {
  return {NodePort{pair.request.nodes[0], rail.ports[0]},
          NodePort{pair.request.nodes[1], rail.ports[1]}};
}

void Evidence::add(const std::vector<PairResult>& results) {
  for (const PairResult& pair : results) {
    for (const RailResult& rail : pair.rails) {
      const auto [a, b] = ends_of(pair, rail);
      sightings_[a].push_back({b, pair.request.effort, rail});
      sightings_[b].push_back({a, pair.request.effort, rail});
    }
  }
}

std::span<const Sighting> Evidence::of(const NodePort& port) const {
  const auto found = sightings_.find(port);
  if (found == sightings_.end()) return {};
  return found->second;
}

bool Evidence::ever_passed(const NodePort& port) const {
  return std::ranges::any_of(of(port), &RailResult::passed, &Sighting::rail);
}

bool Evidence::passed_together(const NodePort& a, const NodePort& b) const {
  return std::ranges::any_of(
      of(a), [&b](const Sighting& seen) { return seen.peer == b && seen.rail.passed(); });
}

Finding port_finding(const FindingKind& kind, const NodePort& port, std::string found,
                     std::string expected) {
  Finding finding = make_finding(kind, port.port, std::move(found), std::move(expected));
  finding.node = port.node;
  return finding;
}

Finding path_finding(const FindingKind& kind, const std::array<NodePort, 2>& ends,
                     std::string_view what, std::string expected) {
  const auto& [a, b] = ends;
  const std::string far_port = a.port == b.port ? "" : " (" + b.port + ")";
  Finding finding = port_finding(
      kind, a, fmt::format("{} to {}{}: {}", a.node, b.node, far_port, what), std::move(expected));
  finding.peer = b.node;
  return finding;
}

}  // namespace ibguard::judge
