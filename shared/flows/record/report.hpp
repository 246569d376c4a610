#pragma once

#include <string_view>

#include "flows/site.hpp"
#include "store/reports.hpp"

namespace ibguard::flows {

// In ibguardctld. It reads for as long as the period takes, so give it a connection of its own.
Result<Report> build_report(store::Database& database, store::Period period);

// From any host.
Result<Report> fetch_report(const Site& site, store::Period period, Deadline deadline);

// How long ago ("7d"), or a local date with an optional time ("2026-03-01 08:00").
Result<UnixTime> parse_report_time(std::string_view text, UnixTime now);

}  // namespace ibguard::flows
