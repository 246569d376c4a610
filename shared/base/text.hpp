#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace ibguard {

inline constexpr std::string_view kWhitespace = " \t\r\n\f\v";

std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

// The non-empty pieces between any of `separators`. They point into `text`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

// One line that is safe on a terminal and in a log: control characters become \xNN, and text
// past `max_bytes` becomes "...".
std::string printable(std::string_view text, size_t max_bytes = 1024);

// The whole of `text` as a number.
template <class Number>
std::optional<Number> parse_number(std::string_view text, [[maybe_unused]] int base = 10) {
  Number value{};
  const char* end = text.data() + text.size();
  std::from_chars_result parsed{};
  if constexpr (std::is_integral_v<Number>) {
    parsed = std::from_chars(text.data(), end, value, base);
  } else {
    parsed = std::from_chars(text.data(), end, value, std::chars_format::fixed);
  }
  if (parsed.ec != std::errc{} || parsed.ptr != end) return std::nullopt;
  return value;
}

}  // namespace ibguard
