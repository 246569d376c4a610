#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <future>

#include "flows/record/job_history.hpp"
#include "flows/record/report.hpp"
#include "flows/record/settle.hpp"
#include "flows/record/share_intake.hpp"
#include "shares.hpp"
#include "slurm/accounting.hpp"

namespace ibguard::test {
namespace {

class RecordStore : public testing::Test {
 public:
  void deliver(const Share& share) {
    ASSERT_TRUE(database.transaction([&]() -> Status {
      const auto completed = IBGUARD_TRY(store::add_share(database, share, kStart));
      return completed ? flows::settle_run(database, *completed, kStart) : Status();
    }));
  }
  std::vector<Record> runs() {
    return flows::read_job_history(database, 7, flows::HistoryUse::full)
        ->value_or(JobHistory())
        .runs;
  }
  void wait_a_day(const std::set<std::uint32_t>& running) {
    ASSERT_TRUE(flows::settle_overdue_runs(database, now += 86400, [&running] { return running; }));
  }
  std::vector<store::RunRow> to_account() { return *store::runs_to_account(database, now); }

  UnixTime now = kStart;
  store::Database database = *store::Database::open(":memory:");
  const Share first = share_from(1, {to_node(2, 8 * kMiB)});
  const Share second = share_from(2, {to_node(1, 8 * kMiB)});
};

RC_GTEST_FIXTURE_PROP(RecordStore, AnyOrderAndRepeatsGiveOneWholeRecord, ()) {
  Share early = share_from(1, {to_node(2, kMiB)});
  early.last = false;
  early.sequence = 1;
  const std::vector shares = {first, second, early};
  for (const size_t i :
       *rc::gen::container<std::vector<size_t>>(6, rc::gen::inRange<size_t>(0, 3))) {
    deliver(shares[i]);
  }
  for (const Share& share : shares) deliver(share);

  RC_ASSERT(runs().size() == 1U);
  RC_ASSERT(runs()[0].state == RunState::complete);
  RC_ASSERT(runs()[0].bytes.tcp == 16 * kMiB);
  RC_ASSERT(to_account().size() == 1U);
}

TEST_F(RecordStore, ALateNodeCompletesAPartialRecordWithoutASecondAccountingWrite) {
  Share alive = share_from(2);
  alive.last = false;
  deliver(alive);
  deliver(first);
  EXPECT_TRUE(to_account().empty());
  wait_a_day({});
  EXPECT_EQ(runs()[0].state, RunState::partial);
  ASSERT_EQ(to_account().size(), 1);
  ASSERT_TRUE(store::set_accounting_time(database, to_account()[0], std::nullopt));

  deliver(second);
  EXPECT_EQ(runs()[0].state, RunState::complete);
  EXPECT_TRUE(to_account().empty());
}

TEST_F(RecordStore, ASilentRunEndsOnlyWhenSlurmNoLongerHasIt) {
  Share alive = first;
  alive.last = false;
  deliver(alive);
  wait_a_day({7});
  EXPECT_EQ(runs()[0].state, RunState::running);
  wait_a_day({});
  EXPECT_EQ(runs()[0].missing_nodes, "n[1-2]");
}

TEST_F(RecordStore, ARerunIsAnotherRunAndAReusedIdIsAnotherJob) {
  const auto run_again = [this](std::uint32_t restarts, UnixTime later) {
    for (Share share : {first, second}) {
      share.run.restarts = restarts;
      share.started += later;
      share.time += later;
      deliver(share);
    }
  };
  run_again(0, 0);
  run_again(1, 100);
  EXPECT_EQ(runs().size(), 2);
  EXPECT_TRUE(to_account().at(0).rerun);
  EXPECT_FALSE(to_account().at(1).rerun);
  run_again(0, 90 * 86400);
  ASSERT_EQ(runs().size(), 1);
  EXPECT_EQ(runs()[0].started, kStart + 90 * 86400);
}

TEST_F(RecordStore, TheReportHasItsPortErrorsAndDrainsUntilTheyArePruned) {
  Share worn = second;
  worn.link_errors = {{"rxe0", {{"symbol_error", 40}, {"link_downed", 1}}}};
  deliver(first);
  deliver(worn);
  for (const auto& [kind, observed] : {std::pair{"drain", 0}, {"requeue", 0}, {"hold", 1}}) {
    ASSERT_TRUE(database.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, 'n2', NULL, NULL, 'down', '{}')",
        {kStart, kind, observed}));
  }
  const store::Period period{kStart - 10, kStart + 100};
  ASSERT_TRUE(store::prune_before(database, kStart));
  const Report report = *flows::build_report(database, period);
  EXPECT_EQ(report.users.at(0).runs, 1);
  EXPECT_EQ(report.ports.at(0).counter, "symbol_error");
  EXPECT_EQ(report.ports.at(0).runs, 1);
  ASSERT_EQ(report.drains.size(), 1);
  EXPECT_EQ(report.drains[0].nodes, "n2");
  EXPECT_EQ(report.observed.at(0).action, EventKind::hold);

  ASSERT_TRUE(store::prune_before(database, kStart + 61));
  for (const char* table : {"runs", "records", "shares", "link_errors", "events"}) {
    EXPECT_EQ(database.execute(fmt::format("DELETE FROM {}", table)).value(), 0) << table;
  }
}

TEST_F(RecordStore, ProgressIsAnsweredWithTheJobsAddresses) {
  Share outsider = share_from(3);
  outsider.run.job = 8;
  deliver(outsider);
  deliver(second);
  Share progress = share_from(1, {to_node(2, kMiB), to_node(3, kMiB), to_node(4, kMiB)});
  progress.last = false;

  std::promise<Json> reply;
  flows::ShareIntake intake(database);
  intake.add(progress,
             [&reply](const Result<Json>& json) { reply.set_value(json.value_or(Json())); });
  EXPECT_EQ(reply.get_future().get(), Json::array({address_of(2)}));
}

TEST(Accounting, ACommentCannotForgeARow) {
  const auto jobs = slurm::parse_accounting(
      "12<>10_2<>CANCELLED by 5<>a|b\n99|99|COMPLETED|x<>\n10<>10_3<>RUNNING<><>\n", "<>");
  ASSERT_EQ(jobs.size(), 2);
  EXPECT_EQ(jobs.at(12).name, "10_2");
  EXPECT_EQ(jobs.at(12).text, "a|b\n99|99|COMPLETED|x");
  EXPECT_TRUE(jobs.at(12).ended);
  EXPECT_FALSE(jobs.at(10).ended);
}

}  // namespace
}  // namespace ibguard::test
