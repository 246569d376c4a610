#pragma once

#include <vector>

#include "judge/mpi/prediction.hpp"

namespace ibguard::judge {

// A batch script may yet load another MPI, which a forced component could break.
enum class Library { known, presumed };

struct RepairPlan {
  Environment changes;
  std::vector<Finding> blockers;  // what is not ours to override; if any, `changes` is empty
};

// Overrides the site's defaults that keep the MPI library or NCCL from RDMA, and forbids TCP.
// Never touches what the user has set.
RepairPlan plan_repair(const MpiSnapshot& snapshot, Library library);

MpiSnapshot repaired(MpiSnapshot snapshot, const Environment& changes);

// Says what `changes` did to the settings that were.
Finding describe_repair(const MpiSnapshot& before, const Environment& changes);

}  // namespace ibguard::judge
