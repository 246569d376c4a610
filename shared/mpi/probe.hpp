#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"
#include "model/mpi.hpp"

namespace ibguard::mpi {

// Runs ibguard-mpi-probe as this process's user, under its limits, in the job's environment.
class Prober {
 public:
  Prober(std::string program, Environment environment);

  ProbeReport initialise(const MpiLibrary& library, const Environment& changes,
                         Deadline deadline) const;

  // Why the job's libibverbs can open no adapter, if that is so.
  std::optional<std::string> verbs_fault(Deadline deadline) const;

 private:
  std::string program_;
  Environment environment_;
};

}  // namespace ibguard::mpi
