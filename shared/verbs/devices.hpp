#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/result.hpp"

struct ibv_context;

namespace ibguard::verbs {

// The devices that libibverbs sees. Each is opened at most once, and stays open while this object
// or its context lives. Thread-safe, and different devices open in parallel. Any call can hang in
// a driver, so make it from a thread that can be left behind.
class Devices {
 public:
  Devices();
  ~Devices();

  // Leaves out a device that has no provider library or no device node. Fails with ENOSYS where
  // the kernel has no verbs support.
  Result<std::vector<std::string>> names();

  // Fails with ENODEV for a device that `names` lacks, else with ibv_open_device's errno.
  Result<std::shared_ptr<ibv_context>> open(const std::string& name);

 private:
  struct Listing;
  Listing& listing();

  std::once_flag listed_;
  std::unique_ptr<Listing> listing_;
};

}  // namespace ibguard::verbs
