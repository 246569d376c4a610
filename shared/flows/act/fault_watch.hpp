#pragma once

#include "flows/act/mover.hpp"
#include "os/background_task.hpp"

namespace ibguard::flows {

// Retests the faults that waiting jobs avoid, so that holds and exclusions go when they do.
class FaultWatch {
 public:
  explicit FaultWatch(Mover& mover) : mover_(mover) {}

  void look_now() { task_.wake(); }

 private:
  std::optional<Duration> retest_some();

  Mover& mover_;
  size_t turn_ = 0;
  os::BackgroundTask task_{[this] { return retest_some(); }};
};

}  // namespace ibguard::flows
