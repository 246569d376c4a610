#pragma once

#include <functional>
#include <string>

#include "base/result.hpp"
#include "model/record.hpp"

namespace ibguard::flows {

// What the meters of a job's steps have found on this node, in one file in the job's folder.
struct JobUsage {
  Usage usage;
  std::string job_name;
  std::uint64_t shares_made = 0;
  bool controller_knows = false;
  bool fallback_announced = false;
};

// Changes the file under a lock, since steps may run side by side.
Status update_job_usage(std::uint32_t job, const std::function<void(JobUsage&)>& change);

// All that this node knows of the run so far.
Share make_share(const RunNote& note);

}  // namespace ibguard::flows
