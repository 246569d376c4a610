#include "base/units.hpp"

#include <array>
#include <cmath>
#include <span>

#include "base/text.hpp"

namespace ibguard {
namespace {

struct Unit {
  std::string_view spellings;
  double factor;
};

constexpr auto kRatePrefixes = std::to_array<Unit>({{"m mb mbit mbits megabit", 1e-3},
                                                    {"g gb gbit gbits gbe gigabit gigabits", 1},
                                                    {"t tb tbit tbits terabit", 1e3}});
constexpr auto kGenerations = std::to_array<Unit>({{"sdr", 10},
                                                   {"ddr", 20},
                                                   {"qdr fdr10", 40},
                                                   {"fdr", 56},
                                                   {"edr hdr100", 100},
                                                   {"hdr ndr200", 200},
                                                   {"ndr", 400},
                                                   {"xdr", 800}});
constexpr auto kTimeUnits = std::to_array<Unit>({{"ms msec millisecond milliseconds", 1},
                                                 {"s sec secs second seconds", 1e3},
                                                 {"m min mins minute minutes", 60e3},
                                                 {"h hr hrs hour hours", 3600e3},
                                                 {"d day days", 86400e3},
                                                 {"w week weeks", 7 * 86400e3},
                                                 {"y year years", 365 * 86400e3}});
constexpr auto kSizeUnits = std::to_array<Unit>({{"b byte bytes", 1},
                                                 {"k kb kib", 0x1p10},
                                                 {"m mb mib", 0x1p20},
                                                 {"g gb gib", 0x1p30},
                                                 {"t tb tib", 0x1p40}});
constexpr double kLargestQuantity = 1e15;

std::optional<double> factor_of(std::string_view name, std::span<const Unit> units) {
  for (const Unit& unit : units) {
    for (const std::string_view spelling : split(unit.spellings, " ")) {
      if (equals_ignoring_case(spelling, name)) return unit.factor;
    }
  }
  return std::nullopt;
}

struct Quantity {
  std::optional<double> number;
  std::string unit;  // without spaces

  std::optional<double> in(std::span<const Unit> units) const {
    const auto factor = factor_of(unit, units);
    if (!number || !factor || *number * *factor > kLargestQuantity) return std::nullopt;
    return *number * *factor;
  }
};

Quantity split_quantity(std::string_view text) {
  text = trim(text);
  const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string unit(text.substr(digits));
  // Text pasted from a web page often has a no-break space before the unit.
  if (unit.starts_with("\u00a0")) unit.erase(0, 2);
  std::erase_if(unit, [](char c) { return c == ' ' || c == '\t'; });
  return {parse_number<double>(text.substr(0, digits)), unit};
}

}  // namespace

Result<double> parse_rate_gbps(std::string_view text) {
  if (const auto gbps = factor_of(trim(text), kGenerations)) return *gbps;

  Quantity rate = split_quantity(text.substr(0, text.find('(')));
  for (const std::string_view per_second : {"/second", "/sec", "/s", "ps"}) {
    if (to_lower(rate.unit).ends_with(per_second)) {
      rate.unit.erase(rate.unit.size() - per_second.size());
      break;
    }
  }
  if (rate.unit.empty()) rate.unit.push_back('g');
  const auto gbps = rate.in(kRatePrefixes);
  if (!gbps || *gbps <= 0) {
    return fail("'{}' is not a rate; write one like '200 Gb/s'", printable(text, 64));
  }
  if (rate.unit.size() == 2 && rate.unit.back() == 'B') {
    return fail("'{}' could mean bytes or bits; write '{}' or '{}'", printable(text, 64),
                format_rate(*gbps * 8), format_rate(*gbps));
  }
  return *gbps;
}

std::string format_rate(double gbps) { return fmt::format("{:.4g} Gb/s", gbps); }

Result<Duration> parse_duration(std::string_view text) {
  const auto milliseconds = split_quantity(text).in(kTimeUnits);
  if (!milliseconds) {
    return fail("'{}' is not a duration; write one with its unit, like '15s', '5min' or '7d'",
                printable(text, 64));
  }
  return Duration(std::llround(*milliseconds));
}

std::string format_duration(Duration duration) {
  const auto ms = static_cast<double>(duration.count());
  if (duration < 1s) return fmt::format("{} ms", duration.count());
  if (duration < 2min) return fmt::format("{:.3g} s", ms / 1e3);
  if (duration < 2h) return fmt::format("{:.0f} min", ms / 60e3);
  if (duration < 48h) return fmt::format("{:.0f} h", ms / 3600e3);
  return fmt::format("{:.0f} days", ms / 86400e3);
}

Result<std::uint64_t> parse_bytes(std::string_view text) {
  const auto bytes = split_quantity(text).in(kSizeUnits);
  if (!bytes) {
    return fail("'{}' is not a size; write one with its unit, like '64 MiB'", printable(text, 64));
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array kNames = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  auto value = static_cast<double>(bytes);
  size_t unit = 0;
  for (; value >= 1024; value /= 1024) ++unit;
  return fmt::format("{:.4g} {}", value < 100 ? std::round(value * 10) / 10 : std::round(value),
                     kNames.at(unit));
}

}  // namespace ibguard
