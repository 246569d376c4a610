#include "judge/record/tally.hpp"

#include <algorithm>

namespace ibguard::judge {
namespace {

constexpr UnixTime kHour = 3600;
constexpr UnixTime kMostIntervals = 60;
constexpr size_t kMaxNames = 100'000;  // users choose their programs' names

UnixTime interval_for(UnixTime span) {
  for (const UnixTime interval : {kHour / 60, kHour / 6, kHour, 6 * kHour, 24 * kHour}) {
    if (span <= interval * kMostIntervals) return interval;
  }
  constexpr UnixTime kWeek = kHour * 24 * 7;
  return kWeek * (1 + span / (kWeek * kMostIntervals));
}

template <class Map>
auto& entry_for(Map& map, std::string_view key) {
  const auto found = map.find(key);
  return found != map.end() ? found->second : map[std::string(key)];
}

}  // namespace

Tally::Tally(UnixTime since, UnixTime until) : report_{since, until, interval_for(until - since)} {
  const UnixTime intervals =
      (until - since + report_.interval_seconds - 1) / report_.interval_seconds;
  for (size_t i = 0; i < enum_names(Fabric{}).size(); ++i) {
    report_.fabrics.push_back({.fabric = static_cast<Fabric>(i),
                               .timeline = std::vector<double>(static_cast<size_t>(intervals))});
  }
}

void Tally::add_fallback(Sums& sums, std::string_view name, std::string_view cause,
                         double node_hours) {
  Sum& sum = entry_for(sums, sums.size() < kMaxNames || sums.contains(name) ? name : "(others)");
  ++sum.runs;
  sum.node_hours += node_hours;
  entry_for(sum.by_cause, cause) += node_hours;
}

void Tally::add(const RunSummary& run) {
  FabricUse& use = report_.fabrics.at(static_cast<size_t>(run.fabric));
  const UnixTime interval = report_.interval_seconds;
  const UnixTime end = std::min(run.ended, report_.until) - report_.since;
  double node_hours = 0;
  for (UnixTime from = std::max<UnixTime>(run.started - report_.since, 0); from < end;) {
    const UnixTime to = std::min(end, (from / interval + 1) * interval);
    const double part = static_cast<double>(to - from) * run.node_count / kHour;
    use.timeline.at(static_cast<size_t>(from / interval)) += part;
    node_hours += part;
    from = to;
  }
  ++use.runs;
  use.node_hours += node_hours;
  if (!is_fallback(run.fabric)) return;
  add_fallback(users_, std::to_string(run.uid), run.cause, node_hours);
  add_fallback(programs_, run.program.empty() ? "(not seen)" : run.program, run.cause, node_hours);
}

std::vector<Fallbacks> Tally::worst_of(const Sums& sums) {
  std::vector<Fallbacks> list;
  for (const auto& [name, sum] : sums) {
    const auto main_cause =
        std::ranges::max_element(sum.by_cause, {}, [](const auto& each) { return each.second; });
    list.push_back({name, sum.runs, sum.node_hours, main_cause->first});
  }
  std::ranges::stable_sort(list, std::greater{}, [](const Fallbacks& each) {
    return std::pair(each.node_hours, each.runs);
  });
  list.resize(std::min(list.size(), kReportRows));
  return list;
}

Report Tally::finish(const std::function<std::string(std::uint32_t uid)>& user_name) const {
  Report report = report_;
  report.programs = worst_of(programs_);
  report.users = worst_of(users_);
  for (Fallbacks& user : report.users) {
    if (const auto uid = parse_number<std::uint32_t>(user.name)) user.name = user_name(*uid);
  }
  return report;
}

}  // namespace ibguard::judge
