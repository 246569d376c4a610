#include "flows/record/report.hpp"

#include "judge/record/tally.hpp"
#include "os/identity.hpp"

namespace ibguard::flows {
namespace {

constexpr UnixTime kLatestReportTime = UnixTime{1} << 40;

}  // namespace

Result<Report> build_report(store::Database& database, store::Period period) {
  if (period.since < 0 || period.since >= period.until || period.until > kLatestReportTime) {
    return fail("a report's start must come before its end");
  }
  judge::Tally tally(period.since, period.until);
  IBGUARD_TRY(
      store::for_each_run(database, period, [&tally](const RunSummary& run) { tally.add(run); }));
  Report report = tally.finish(os::user_name);
  report.drains = IBGUARD_TRY(store::count_actions(database, period, /*observed=*/false));
  report.observed = IBGUARD_TRY(store::count_actions(database, period, /*observed=*/true));
  report.ports = IBGUARD_TRY(store::worst_ports(database, period, judge::kReportRows));
  return report;
}

}  // namespace ibguard::flows
