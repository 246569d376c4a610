#pragma once

#include <memory>
#include <optional>
#include <string>

#include "judge/record/step_tracker.hpp"
#include "meter/ip_meter.hpp"
#include "meter/step_processes.hpp"
#include "model/job.hpp"

namespace ibguard::flows {

// Measures one step on this node by the best means that the node has.
class StepSampler {
 public:
  // `pid` is any process of the step.
  StepSampler(const RunNote& note, int pid, bool count_received);

  // What the step used since the previous call.
  Usage sample(Duration elapsed);

 private:
  Status attach(int pid, bool count_received);

  std::vector<ComputePort> ports_;
  judge::StepTracker tracker_;
  std::optional<meter::ProcessWatch> processes_;
  Duration sampled_at_{};
  std::unique_ptr<meter::IpMeter> ip_meter_;
  Metering metering_ = Metering::counted;
  std::string problem_;
};

}  // namespace ibguard::flows
