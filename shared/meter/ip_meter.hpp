#pragma once

#include <memory>
#include <string>

#include "base/result.hpp"
#include "model/step_sample.hpp"

namespace ibguard::meter {

// A way to measure a step's IP traffic.
class IpMeter {
 public:
  virtual ~IpMeter() = default;

  // Adds the traffic since the previous call to `sample`, whose processes must be filled in.
  virtual Status read(StepSample& sample) = 0;
};

// Counts every packet of a cgroup v2 with eBPF. Nothing is pinned, so the kernel frees it all when
// this process ends, however it ends.
Result<std::unique_ptr<IpMeter>> attach_packet_counter(const std::string& cgroup_directory,
                                                       bool count_received);

// Reads the TCP sockets that the step has open. It misses what a socket sends after its last look.
std::unique_ptr<IpMeter> make_socket_sampler();

}  // namespace ibguard::meter
