#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::slurm {

struct StartedJob {
  std::uint32_t id = 0;
  std::string name;  // "12", "12_3" or "12+1"
  std::uint32_t uid = 0;
  UnixTime started = 0;
  std::uint32_t node_count = 0;
  std::string nodes;
};

// The jobs that hold nodes now: all, or those that `job` means to squeue.
Result<std::vector<StartedJob>> started_jobs(const std::string& job, Deadline deadline);

}  // namespace ibguard::slurm
