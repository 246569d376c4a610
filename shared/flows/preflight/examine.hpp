#pragma once

#include <string>
#include <vector>

#include "base/time.hpp"
#include "judge/mpi/assessment.hpp"
#include "mpi/snapshot.hpp"

namespace ibguard::flows {

// The --mpi plugin of the step with this environment; empty among mpirun's ranks.
std::string slurm_mpi_plugin(const Environment& environment);

// Real probes of what was sighted, which must outlive them. A report in `known` is not made again,
// and a new one is added to it.
judge::Probes probes_of(const mpi::Sighting& sighting, std::map<std::string, ProbeReport>& known,
                        Deadline deadline);

struct Examination {
  MpiSnapshot snapshot;
  judge::Assessment assessment;
};

// For `ibguard mpi`: what `command` would do in this environment, with nothing repaired. An empty
// command stands for the mpirun on PATH.
Examination examine(std::vector<std::string> command, const Environment& environment,
                    std::vector<ComputePort> ports, Deadline deadline);

}  // namespace ibguard::flows
