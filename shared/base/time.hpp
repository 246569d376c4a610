#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>

namespace ibguard {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;
using UnixTime = std::int64_t;  // seconds

UnixTime unix_now();
std::string format_local_time(UnixTime time);

class Deadline {
 public:
  using Clock = std::chrono::steady_clock;

  static Deadline in(Duration duration) { return Deadline(Clock::now() + duration); }

  // This deadline, or `duration` from now if that comes first.
  Deadline within(Duration duration) const {
    return Deadline(std::min(at_, Clock::now() + duration));
  }
  Deadline earlier_by(Duration margin) const { return Deadline(at_ - margin); }

  Clock::time_point at() const { return at_; }
  bool passed() const { return Clock::now() >= at_; }
  Duration remaining() const {
    return std::max(Duration::zero(), std::chrono::ceil<Duration>(at_ - Clock::now()));
  }

 private:
  explicit Deadline(Clock::time_point at) : at_(at) {}
  Clock::time_point at_;
};

}  // namespace ibguard
