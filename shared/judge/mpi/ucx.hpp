#pragma once

#include <set>
#include <string>
#include <vector>

#include "judge/mpi/prediction.hpp"

namespace ibguard::judge {

// What UCX has to offer between nodes under these settings.
struct UcxOffer {
  std::vector<ComputePort> ports;
  std::set<std::string> transports;  // the RDMA ones, as "rc_verbs"
  bool tcp = true;
  bool sure = true;
  std::vector<Obstacle> obstacles;

  bool has_rdma() const { return !ports.empty() && !transports.empty(); }
  Transport transport() const {
    if (!sure) return Transport::unknown;
    if (has_rdma()) return Transport::rdma;
    return tcp ? Transport::tcp : Transport::none;
  }
};

UcxOffer offer_of_ucx(const MpiSnapshot& snapshot);

// For a resource as UCX prints it: "rc_verbs/mlx5_0:1".
bool is_rdma_resource(std::string_view resource);

}  // namespace ibguard::judge
