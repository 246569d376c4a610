#include "judge/pair/partners.hpp"

#include <algorithm>

namespace ibguard::judge {
namespace {

constexpr size_t kMaxRingPartners = 3;
constexpr size_t kMaxNodesForAllPairs = 8;
constexpr size_t kRoundsForMany = 4;

}  // namespace

std::vector<std::string> ring_partners(const HostList& ring, const std::string& node) {
  std::vector<std::string> partners;
  const size_t start = ring.index_of(node).value_or(0);
  for (size_t step = 1; step <= ring.size() && partners.size() < kMaxRingPartners; ++step) {
    if (std::string next = ring.at(start + step); next != node) partners.push_back(std::move(next));
  }
  return partners;
}

std::vector<std::string> choose_witnesses(const std::string& suspect, const std::string& partner,
                                          Neighbourhood around) {
  std::vector<std::string> chosen;
  const auto add = [&](const HostList& list, size_t index, size_t limit) {
    if (chosen.size() >= limit) return;
    std::string name = list.at(index);
    if (name == suspect || name == partner || std::ranges::count(chosen, name) > 0) return;
    chosen.push_back(std::move(name));
  };

  // slurm.conf does not list a dynamic node.
  const HostList& all = around.cluster.contains(suspect) ? around.cluster : around.job;
  const auto add_neighbours = [&](size_t limit) {
    const size_t here = all.index_of(suspect).value_or(0);
    for (size_t distance = 1; distance <= kMaxWitnesses + 1; ++distance) {
      if (here + distance < all.size()) add(all, here + distance, limit);
      if (distance <= here) add(all, here - distance, limit);
    }
  };
  const auto add_spread = [&](const HostList& list) {
    constexpr size_t kParts = kMaxWitnesses / 2 + 1;
    const size_t here = list.index_of(suspect).value_or(0);
    for (size_t part = 1; part < kParts && !list.empty(); ++part) {
      add(list, here + part * list.size() / kParts, kMaxWitnesses);
    }
  };
  add_neighbours(kMaxWitnesses / 2);
  add_spread(around.job);
  add_spread(all);
  add_neighbours(kMaxWitnesses);
  return chosen;
}

// The circle method of tournaments. Any two consecutive rounds form one ring through all nodes.
std::vector<Round> schedule_rounds(size_t count) {
  if (count < 2) return {};
  const size_t circle = count - 1 + count % 2;
  std::vector<Round> rounds(count <= kMaxNodesForAllPairs ? circle : kRoundsForMany);
  for (size_t turn = 0; turn < rounds.size(); ++turn) {
    if (circle < count) rounds[turn].push_back({turn, circle});
    for (size_t step = 1; step <= circle / 2; ++step) {
      rounds[turn].push_back({(turn + circle - step) % circle, (turn + step) % circle});
    }
  }
  return rounds;
}

}  // namespace ibguard::judge
