#include "flows/act/split_fabric.hpp"

#include "flows/pair/daemon_tester.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kNearbyNodes = 8;

}  // namespace

std::array<std::set<std::string>, 2> reached_by_one_end(const Site& site, const Finding& path,
                                                        Deadline deadline) {
  const HostList& nodes = site.slurm.nodes;
  const size_t first = nodes.index_of(path.node).value_or(0);
  std::vector<PairRequest> requests;
  for (size_t i = 0; i < std::min(nodes.size(), kNearbyNodes + 2); ++i) {
    const std::string other = nodes.at(first + i);
    if (other == path.node || other == path.peer) continue;
    requests.push_back({{path.node, other}});
    requests.push_back({{path.peer, other}});
  }

  const auto results = DaemonTester{site, deadline}.test_all(requests);
  const auto reaches = [&results](size_t i) {
    return results[i].any_passed() && !results[i].any_failed();
  };
  std::array<std::set<std::string>, 2> reached;
  for (size_t i = 0; i < results.size(); ++i) {
    if (reaches(i) && !reaches(i ^ 1)) reached.at(i % 2).insert(requests[i].nodes[1]);
  }
  return reached;
}

}  // namespace ibguard::flows
