#include "base/time.hpp"

#include <array>
#include <ctime>

namespace ibguard {

UnixTime unix_now() { return std::time(nullptr); }

std::string format_local_time(UnixTime time) {
  const std::time_t seconds = time;
  std::tm local{};
  ::localtime_r(&seconds, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", &local)};
}

}  // namespace ibguard
