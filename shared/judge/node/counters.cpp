#include <algorithm>
#include <array>

#include "base/units.hpp"
#include "judge/node/checks.hpp"
#include "judge/node/memory.hpp"
#include "model/findings_node.hpp"

namespace ibguard::judge {
namespace {

// A switch's restart or a reseated cable drops a link once or twice.
constexpr double kFlapsThatWarn = 3;
// Old flaps only warn, so that an admin can resume a repaired node.
constexpr UnixTime kFlapIsFreshFor = 60;

struct CounterLimit {
  const char* name;
  double per_hour;
  std::uint64_t full;  // InfiniBand's counters stop at their largest value
};
// 120 symbol errors an hour is what InfiniBand's bit error rate of 1e-12 is commonly held to.
constexpr auto kCounterLimits = std::to_array<CounterLimit>({{kLinkDowned, 0, 0xff},
                                                             {"link_error_recovery", 10, 0xff},
                                                             {"symbol_error", 120, 0xffff},
                                                             {"port_rcv_errors", 10, 0xffff},
                                                             {"rx_crc_errors", 10, 0}});

struct Growth {
  std::uint64_t total = 0;
  double in_last_hour = 0;
  UnixTime since = 0;
  UnixTime latest = 0;

  std::string describe() const {
    return fmt::format(
        "+{} in {}", total,
        format_duration(std::chrono::seconds(std::max<UnixTime>(latest - since, 1))));
  }
};

// A rise between two checks a week apart is spread over that week.
Growth growth_of(const PortCase& entry, std::string_view counter, UnixTime now) {
  Growth growth{.since = now};
  if (entry.history == nullptr) return growth;
  for (const Rise& rise : entry.history->rises) {
    const UnixTime inside = rise.to - std::max(rise.from, now - kRiseWindow);
    if (rise.counter != counter || inside < 0) continue;
    const auto span = static_cast<double>(rise.to - rise.from);
    growth.total += rise.amount;
    growth.in_last_hour +=
        static_cast<double>(rise.amount) * (span > 0 ? static_cast<double>(inside) / span : 1);
    growth.since = std::min(growth.since, rise.from);
    growth.latest = std::max(growth.latest, rise.to);
  }
  return growth;
}

}  // namespace

std::optional<Finding> check_flaps(const NodeCase& node, const PortCase& entry) {
  const UnixTime now = node.snapshot.time();
  const Growth flaps = growth_of(entry, kLinkDowned, now);
  const bool too_many = flaps.in_last_hour > node.limits.max_flaps_per_hour;
  const bool long_standing = std::cmp_greater(flaps.total, node.limits.max_flaps_per_hour);
  if (!too_many && !long_standing && flaps.in_last_hour < kFlapsThatWarn) return std::nullopt;

  const bool needed = entry.required || entry.baseline != nullptr;
  const bool fails = too_many && needed && now - flaps.latest <= kFlapIsFreshFor;
  return at_most(
      fails ? Severity::fail : Severity::warn,
      make_finding(findings::kLinkFlapping, entry.port.id.name, "link_downed " + flaps.describe(),
                   fails ? fmt::format("at most {} an hour", node.limits.max_flaps_per_hour)
                         : "a steady link"));
}

std::optional<Finding> check_errors(const NodeCase& node, const PortCase& entry) {
  for (const CounterLimit& limit : kCounterLimits) {
    const Growth errors = growth_of(entry, limit.name, node.snapshot.time());
    if (limit.per_hour == 0 || errors.in_last_hour <= limit.per_hour) continue;
    return make_finding(findings::kLinkErrors, entry.port.id.name,
                        fmt::format("{} {}", limit.name, errors.describe()),
                        fmt::format("at most {:.0f} an hour", limit.per_hour));
  }
  return std::nullopt;
}

std::optional<Finding> check_saturation(const NodeCase& /*node*/, const PortCase& entry) {
  if (entry.port.fabric != RdmaFabric::infiniband) return std::nullopt;
  std::vector<std::string> full;
  for (const CounterLimit& limit : kCounterLimits) {
    const auto counter = entry.port.counters.find(limit.name);
    if (limit.full != 0 && counter != entry.port.counters.end() && counter->second == limit.full) {
      full.push_back(fmt::format("{} {}", limit.name, limit.full));
    }
  }
  if (full.empty()) return std::nullopt;
  return make_finding(findings::kCounterSaturated, entry.port.id.name,
                      fmt::format("{}", fmt::join(full, ", ")));
}

}  // namespace ibguard::judge
