#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard {

// "400 Gb/s", "400Gbps", "400G", "400", "NDR", or sysfs's "400 Gb/sec (4X NDR)".
// "GB/s" is refused: it may mean bytes or bits.
Result<double> parse_rate_gbps(std::string_view text);
std::string format_rate(double gbps);

// "15s", "500 ms", "5 min", "2 days". A bare number is refused.
Result<Duration> parse_duration(std::string_view text);
std::string format_duration(Duration duration);

// "64 KiB", "8M", "1gb": always powers of 1024. A bare number is refused.
Result<std::uint64_t> parse_bytes(std::string_view text);
std::string format_bytes(std::uint64_t bytes);

}  // namespace ibguard
