#include <gmock/gmock.h>

#include <csignal>
#include <thread>

#include "os/file.hpp"
#include "os/process.hpp"
#include "os/supervise.hpp"
#include "store/database.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::os {
namespace {

TEST(Process, GivesInputAndCollectsOutputAndStatus) {
  const auto ran = run({{"sh", "-c", "cat; echo oops >&2; exit 7"}, {}, "in"}, Deadline::in(60s));
  ASSERT_TRUE(ran);
  EXPECT_EQ(ran->output, "in");
  EXPECT_EQ(ran->errors, "oops\n");
  EXPECT_EQ(ran->exit_status, 7);
}

TEST(Process, IsStoppedAtItsDeadlineOrWhenItFloodsUs) {
  EXPECT_EQ(run({{"sleep", "600"}}, Deadline::in(20ms)).error().errno_value, ETIMEDOUT);
  EXPECT_EQ(run({{"yes"}}, Deadline::in(60s)).error().errno_value, EFBIG);
  EXPECT_EQ(run({{"/no/such/program"}}, Deadline::in(60s)).error().errno_value, ENOENT);
}

TEST(Supervisor, OutlivesAWorkerThatHangsOrDies) {
  EXPECT_TRUE(run_supervised(60s, [](const SetTimeLimit&) {}));
  EXPECT_EQ(run_supervised(60s, [](const SetTimeLimit&) { std::raise(SIGKILL); }).error().message,
            "its process ended early");
  const auto hang = [](const SetTimeLimit& set_limit) {
    set_limit(20ms);
    std::this_thread::sleep_for(600s);
  };
  EXPECT_EQ(run_supervised(600s, hang).error().message, "no result in time");
}

TEST(File, RefusesContentPastItsLimitAndASecondLock) {
  const test::TemporaryDirectory folder;
  ASSERT_TRUE(replace_file(folder / "file", "12345"));
  EXPECT_EQ(read_file(folder / "file", 5).value(), "12345");
  EXPECT_EQ(read_file(folder / "file", 4).error().errno_value, EFBIG);
  const auto first = lock_file(folder / "lock", Deadline::in(0ms));
  EXPECT_TRUE(first);
  EXPECT_EQ(lock_file(folder / "lock", Deadline::in(5ms)).error().errno_value, ETIMEDOUT);
}

TEST(Database, UndoesAFailedTransactionAndRefusesANewerSchema) {
  const test::TemporaryDirectory folder;
  store::Database database = store::Database::open(folder / "db").value();
  EXPECT_FALSE(database.transaction([&]() -> Status {
    IBGUARD_TRY(database.execute("INSERT INTO drains VALUES ('n1', '{}')"));
    return fail("no");
  }));
  EXPECT_EQ(database.execute("DELETE FROM drains").value(), 0);

  ASSERT_TRUE(database.execute("PRAGMA user_version = 999"));
  EXPECT_THAT(store::Database::open(folder / "db").error().message,
              testing::HasSubstr("schema version 999"));
}

}  // namespace
}  // namespace ibguard::os
