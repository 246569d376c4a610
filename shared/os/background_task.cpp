#include "os/background_task.hpp"

#include <utility>

#include "os/log.hpp"

namespace ibguard::os {

BackgroundTask::BackgroundTask(std::function<std::optional<Duration>()> step)
    : step_(std::move(step)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void BackgroundTask::wake() {
  const std::scoped_lock lock(mutex_);
  due_ = true;
  woken_.notify_one();
}

void BackgroundTask::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::optional<Duration> pause = 10s;
    try {
      pause = step_();
    } catch (const std::exception& error) {
      log::error("{}", error.what());
    }
    std::unique_lock lock(mutex_);
    const auto is_due = [this] { return due_; };
    if (pause) {
      woken_.wait_for(lock, stop, *pause, is_due);
    } else {
      woken_.wait(lock, stop, is_due);
    }
    due_ = false;
  }
}

}  // namespace ibguard::os
