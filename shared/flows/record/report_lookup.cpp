#include "flows/record/report_lookup.hpp"

#include <ctime>

#include "base/units.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/record/messages.hpp"

namespace ibguard::flows {
namespace {

std::optional<UnixTime> parse_local_time(const std::string& text) {
  for (const char* format :
       {"%Y-%m-%d", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"}) {
    std::tm parts{.tm_isdst = -1};
    const char* rest = ::strptime(text.c_str(), format, &parts);
    if (rest == nullptr || *rest != '\0') continue;
    // mktime turns 30 February into a day of March.
    const int day = parts.tm_mday;
    const UnixTime time = std::mktime(&parts);
    if (parts.tm_mday == day && time >= 0) return time;
  }
  return std::nullopt;
}

}  // namespace

Result<Report> fetch_report(const Site& site, store::Period period, Deadline deadline) {
  return ask_controller(site, kReportMessage, {{"since", period.since}, {"until", period.until}},
                        deadline)
      .and_then(json_as<Report>);
}

Result<UnixTime> parse_report_time(std::string_view text, UnixTime now) {
  if (const auto time = parse_local_time(std::string(trim(text)))) return *time;
  if (const auto ago = parse_duration(text)) return std::max<UnixTime>(now - *ago / 1s, 0);
  return fail("'{}' is neither a time span such as 7d or 12h, nor a date such as 2026-03-01",
              printable(text, 40));
}

}  // namespace ibguard::flows
