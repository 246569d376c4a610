#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/step_sample.hpp"

namespace ibguard::judge {

// Whether a software device's packets pass the packet counter, so that its own need no reading.
bool is_soft_roce(const ComputePort& port);

// Turns a step's samples into usage. Hardware RDMA bypasses the kernel, and mlx5 hides its queue
// pairs too, so the evidence is an open device together with what its port sent meanwhile.
class StepTracker {
 public:
  explicit StepTracker(const std::vector<ComputePort>& ports);

  // What the step used since the previous sample.
  Usage advance(const StepSample& sample);

 private:
  struct Port {
    ComputePort port;
    std::optional<std::uint64_t> sent_bytes;
    std::set<int> holders;
    Duration held_since{};
    std::uint64_t pending_bytes = 0;  // of a hold that may yet prove to be a passing look
  };

  static PortUse advance_port(Port& port, const StepSample& sample);
  bool is_soft_roce_interface(const std::string& interface) const;

  std::vector<Port> ports_;
  size_t most_processes_ = 0;
  bool only_probe_seen_ = false;
};

}  // namespace ibguard::judge
