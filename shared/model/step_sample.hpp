#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/usage.hpp"

namespace ibguard {

struct StepProcess {
  int pid = 0;
  std::string name;
  std::set<std::string> rdma_devices;  // that it has open
  std::set<std::uint64_t> sockets;     // inodes
};

// One look at a running step.
struct StepSample {
  Duration elapsed{};  // since the step began
  std::vector<StepProcess> processes;
  std::vector<Flow> flows;  // since the previous sample
  std::uint64_t uncounted_ip_bytes = 0;
  std::uint64_t uncounted_roce_bytes = 0;
  std::map<std::string, std::uint64_t> port_sent_bytes;  // running totals, by port name
};

}  // namespace ibguard
