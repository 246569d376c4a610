#include "flows/record/report.hpp"
#include "flows/record/report_lookup.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <numeric>

#include "judge/record/tally.hpp"
#include "render/job_history.hpp"
#include "render/report.hpp"
#include "shares.hpp"

namespace ibguard::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kAwkwardName = "=1+\"<b>'\\\n\x1b[2J";

Report report_of(const std::vector<RunSummary>& runs) {
  judge::Tally tally(kStart, kStart + 86400);
  for (const RunSummary& run : runs) tally.add(run);
  return tally.finish([](std::uint32_t uid) { return fmt::format("user{}", uid); });
}

TEST(Report, RanksFallbacksByNodeHoursWithinThePeriod) {
  const Report report = report_of({{kStart - 7200, kStart + 3600, 4, 1, Fabric::tcp, "a", "small"},
                                   {kStart, kStart + 3600, 8, 2, Fabric::ipoib, "a", "large"},
                                   {kStart, kStart + 3600, 99, 3, Fabric::roce, "b", ""}});
  ASSERT_EQ(report.users.size(), 2);
  EXPECT_EQ(report.users[0].name, "user2");
  EXPECT_DOUBLE_EQ(report.users[1].node_hours, 4);
  ASSERT_EQ(report.programs.size(), 1);
  EXPECT_EQ(report.programs[0].cause, "large");
  EXPECT_THAT(render::report_metrics(report),
              HasSubstr("\nibguard_node_seconds{fabric=\"tcp\"} 14400\n"));
}

RC_GTEST_PROP(Report, TheTimelineAddsUpWhateverTheClocksSaid,
              (std::int16_t start, std::int16_t end)) {
  const FabricUse use =
      report_of({{kStart + 4 * start, kStart + 4 * end, 3, 1, Fabric::infiniband}}).fabrics[0];
  RC_ASSERT(use.node_hours >= 0 && use.node_hours <= 3 * 24.001);
  RC_ASSERT(std::abs(std::accumulate(use.timeline.begin(), use.timeline.end(), 0.0) -
                     use.node_hours) < 1e-9);
}

TEST(Report, NamesStayTextInEveryFormat) {
  Report report = report_of({{kStart, kStart + 60, 2, 1, Fabric::tcp, kAwkwardName, ""}});
  report.users[0].name = kAwkwardName;
  EXPECT_THAT(render::report_csv(report), HasSubstr(R"(program,"'=1+""<b>'\\x0a\x1b[2J",1,)"));
  EXPECT_THAT(render::report_html(report),
              AllOf(HasSubstr("=1+&#34;&#60;b&#62;&#39;"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(render::report_metrics(report), HasSubstr(R"({user="=1+\"<b>'\\\\x0a\\x1b[2J"})"));
  EXPECT_THAT(render::report_table(report), HasSubstr(R"(=1+"<b>'\\x0a\x1b[2J)"));

  const Record record{.job_name = kAwkwardName, .program = kAwkwardName};
  EXPECT_THAT(render::job_history({{record}}, render::Colour::off),
              AllOf(HasSubstr(R"(\x0a\x1b[2J)"), Not(HasSubstr("\x1b"))));
}

TEST(Report, AnEmptyPeriodSaysSo) {
  EXPECT_THAT(render::report_html(report_of({})), HasSubstr("No run ended"));
  EXPECT_THAT(render::report_table(report_of({})), HasSubstr("Worst ports: none"));
}

TEST(Report, TimesAreSpansOrRealDates) {
  EXPECT_EQ(flows::parse_report_time(" 2 Days", kStart).value(), kStart - 2 * 86400);
  EXPECT_EQ(
      format_local_time(flows::parse_report_time("2026-03-01T08:30", kStart).value()).substr(0, 16),
      "2026-03-01 08:30");
  for (const char* bad : {"", "7", "2026-02-30", "2026-03-01x", "-3d", "soon"}) {
    EXPECT_FALSE(flows::parse_report_time(bad, kStart)) << bad;
  }
}

}  // namespace
}  // namespace ibguard::test
