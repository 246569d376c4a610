#pragma once

#include <functional>
#include <string>
#include <vector>

#include "flows/site.hpp"
#include "judge/pair/survey.hpp"

namespace ibguard::flows {

// Called as tests end. `planned` grows with each round, and when witnesses are needed.
using ProbeProgress = std::function<void(size_t done, size_t planned)>;

// Through each node's ibguardd, so only as root or SlurmUser.
judge::PairSurvey probe_hosts(const Site& site, const HostList& nodes, CheckDepth depth,
                              const ProbeProgress& progress);

// A collective call of all a step's ranks: each gives a text, and gets those of the ranks in
// `from`.
using GatherAll = std::function<Result<std::vector<std::string>>(const std::string& own,
                                                                 const std::vector<size_t>& from)>;

struct RankGroup {
  size_t rank = 0;
  size_t size = 1;
  GatherAll gather;
};

// Every rank calls this and reaches the same result. The first rank on each node tests its ports.
Result<judge::PairSurvey> probe_ranks(const Site& site, const RankGroup& group, CheckDepth depth,
                                      const ProbeProgress& progress);

}  // namespace ibguard::flows
