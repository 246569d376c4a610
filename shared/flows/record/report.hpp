#pragma once

#include "store/reports.hpp"

namespace ibguard::flows {

// In ibguardctld. It reads for as long as the period takes, so give it a connection of its own.
Result<Report> build_report(store::Database& database, store::Period period);

}  // namespace ibguard::flows
