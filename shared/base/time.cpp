#include "base/time.hpp"

#include <fmt/chrono.h>

#include <ctime>

namespace ibguard {

UnixTime unix_now() { return std::time(nullptr); }

std::string format_local_time(UnixTime time) {
  return fmt::format("{:%Y-%m-%d %H:%M:%S}", fmt::localtime(static_cast<std::time_t>(time)));
}

}  // namespace ibguard
