#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/step_sample.hpp"

namespace ibguard::meter {

// The cgroup of a step's own processes. In v2 that leaves out slurmstepd, with its output and PMIx.
struct StepCgroup {
  std::string directory;
  bool unified = false;  // cgroup v2
};

// From the text of /proc/PID/cgroup, for a task or its slurmstepd.
Result<StepCgroup> find_step_cgroup(std::string_view memberships);

// `root` is where /proc and /sys are found.
std::vector<StepProcess> read_step_processes(const StepCgroup& cgroup,
                                             const std::string& root = "");

}  // namespace ibguard::meter
