#pragma once

#include <string>
#include <vector>

#include "model/mpi.hpp"

namespace ibguard::mpi {

struct Sighting {
  MpiSnapshot snapshot;
  Environment environment;  // the ranks', as the probe needs it
};

// What `command` would run with, in this process's folder and under its limits. A bare mpirun
// stands for its own library. It only reads: nothing of the user's runs.
Sighting read_snapshot(const std::vector<std::string>& command, const Environment& environment,
                       std::vector<ComputePort> ports);

}  // namespace ibguard::mpi
