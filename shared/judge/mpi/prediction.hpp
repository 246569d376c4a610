#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/mpi.hpp"

namespace ibguard::judge {

// One thing that stands between a program and RDMA.
struct Obstacle {
  Finding finding;
  Environment repair;  // empty if it is not ours to override
};

// The layer that carries the traffic.
enum class Route { unknown, ucx, btl, mtl, libfabric, nccl };

// What the settings say, without running anything.
struct Prediction {
  Transport transport = Transport::unknown;
  Route route = Route::unknown;
  // With an unknown transport, these block only the ways to RDMA that we can judge.
  std::vector<Obstacle> obstacles;
};

// The setting's owner is at fault. `repair` is kept only for a site's default.
Obstacle blame(const FindingKind& kind, const Setting& setting, Environment repair = {});

// The program's MPI library.
Prediction predict_mpi(const MpiSnapshot& snapshot);
Prediction predict_open_mpi(const MpiSnapshot& snapshot);
Prediction predict_libfabric(const MpiSnapshot& snapshot);
Prediction predict_nccl(const MpiSnapshot& snapshot);

std::vector<Finding> findings_of(const std::vector<Obstacle>& obstacles);
bool has_driver(const MpiSnapshot& snapshot, std::string_view driver);

}  // namespace ibguard::judge
