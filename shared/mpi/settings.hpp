#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/mpi.hpp"
#include "mpi/installation.hpp"

namespace ibguard::mpi {

// Fills in the snapshot's settings and doubts from the files that its libraries read, then from
// `environment`, then from `command_line`.
void read_settings(const std::optional<Installation>& installation, const Environment& environment,
                   const Environment& command_line, MpiSnapshot& snapshot);

}  // namespace ibguard::mpi
