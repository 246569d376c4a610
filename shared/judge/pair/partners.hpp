#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/hostlist.hpp"

// Who tests whom. No choice for one node costs more in a larger job or cluster.
namespace ibguard::judge {

inline constexpr size_t kMaxWitnesses = 8;

struct Neighbourhood {
  const HostList& job;
  const HostList& cluster;
};

// The next few nodes after `node`, in the order to try them.
std::vector<std::string> ring_partners(const HostList& ring, const std::string& node);

// Half are neighbours by name, nearest first: they are likely on the suspect's own switch, and
// clear it when that switch is cut off. The rest are spread over the job, then over the cluster.
std::vector<std::string> choose_witnesses(const std::string& suspect, const std::string& partner,
                                          Neighbourhood around);

// Rounds of disjoint pairs of 0..count-1. Up to eight nodes meet every other; more meet four, in a
// pattern that links them all, so that no split of the fabric is missed.
using Round = std::vector<std::array<size_t, 2>>;
std::vector<Round> schedule_rounds(size_t count);

}  // namespace ibguard::judge
