#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "base/time.hpp"

namespace ibguard::os {

// Calls `step` on its own thread: at the start, after each `wake`, and after the pause that it
// returns. If it returns none, the thread sleeps until woken.
class BackgroundTask {
 public:
  explicit BackgroundTask(std::function<std::optional<Duration>()> step);
  void wake();

 private:
  void run(const std::stop_token& stop);

  std::function<std::optional<Duration>()> step_;
  std::mutex mutex_;
  std::condition_variable_any woken_;
  bool due_ = false;
  std::jthread thread_;
};

}  // namespace ibguard::os
