#pragma once

#include <string_view>

#include "flows/site.hpp"
#include "store/reports.hpp"

// Asking for the report, from any host.
namespace ibguard::flows {

Result<Report> fetch_report(const Site& site, store::Period period, Deadline deadline);

// How long ago ("7d"), or a local date with an optional time ("2026-03-01 08:00").
Result<UnixTime> parse_report_time(std::string_view text, UnixTime now);

}  // namespace ibguard::flows
