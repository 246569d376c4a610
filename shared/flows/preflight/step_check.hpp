#pragma once

#include "flows/preflight/step_protocol.hpp"
#include "judge/mpi/assessment.hpp"

namespace ibguard::flows {

// What the pre-flight made of a step, before anyone is told.
struct StepCheck {
  std::string program;
  std::string library;
  judge::Assessment assessment;
  std::optional<Finding> repair;  // what differs from the site's settings, if anything does
  std::vector<std::string> unset;
  bool stop = false;
  bool repairable = false;  // --require-ib would put it right
  std::map<std::string, ProbeReport> new_probes;
};

// As the job's user, in the step's folder and under its limits.
StepCheck check_step(const StepRequest& request, const Config& config, Deadline deadline);

}  // namespace ibguard::flows
