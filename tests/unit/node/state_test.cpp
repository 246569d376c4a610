#include <filesystem>
#include <future>

#include "fake_node.hpp"
#include "node/state_folder.hpp"
#include "os/threads.hpp"

namespace ibguard::test {
namespace {

namespace fs = std::filesystem;

class State : public FakeNode {
 protected:
  State() {
    add_eight();
    check();
  }
};

TEST_F(State, FollowsAPortThroughARenameAndACardThroughItsReplacement) {
  set("mlx5_2", "counters/link_downed", "6");
  check();
  rename("mlx5_2", "ibp3s0");
  set("ibp3s0", "counters/link_downed", "12");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: ibp3s0 flapping: link_downed +12")));

  set_device("ibp3s0", "node_guid", "0c42:a103:ffff:ffff");
  set("ibp3s0", "counters/link_downed", "200");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(State, CountersThatChangedOverABootAreNoRise) {
  reboot();
  set("mlx5_0", "counters/link_downed", "90");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(State, GraceIsOnlyForAPortStillTrainingInAYoungBoot) {
  reboot(30);
  take_down("mlx5_0");
  take_down("mlx5_1", "3: Disabled");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_1 down"),
                                      StartsWith("warn node: mlx5_0 still training")));
  take_down("mlx5_2");
  EXPECT_THAT(findings(), Contains(StartsWith("fail node: mlx5_2 down")));
  write("proc/uptime", "200.00 1.00");
  EXPECT_THAT(findings(), Contains(StartsWith("fail node: mlx5_0 down")));
}

TEST_F(State, FirstSightWaitsForTrainingPorts) {
  fs::remove_all(state.path());
  reboot(30);
  take_down("mlx5_0");
  EXPECT_THAT(findings(), IsEmpty());
  add({});
  check();
  take_down("mlx5_0");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_0 down")));
}

TEST_F(State, AcceptMakesALossNormalAndStillGuardsTheRest) {
  take_down("mlx5_0");
  set("mlx5_1", "rate", "100 Gb/sec (4X EDR)");
  set_device("mlx5_2", "device/current_link_width", "8");
  EXPECT_EQ(findings().size(), 3U);
  EXPECT_THAT(lines(accept()), IsEmpty());
  take_down("mlx5_3");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_3 down")));
}

TEST_F(State, DamagedFilesLoseNothingAndAreRepaired) {
  take_down("mlx5_0");
  set("mlx5_1", "counters/link_downed", "4");
  const auto before = findings();
  for (const char* damage : {"", "{\"ports\":[", "{}", "[]", "{\"ports\":7}", "\xff\xfe"}) {
    state.write("baseline.json", damage);
    state.write("history.json", damage);
    const flows::NodeCheck result = check();
    EXPECT_EQ(lines(result), before);
    EXPECT_EQ(result.findings.back().code, "state-unusable");
    EXPECT_EQ(check().findings.size(), before.size());
  }
}

TEST_F(State, UnwritableHistoryIsANoteAndItsRiseIsCountedOnce) {
  fs::remove(state / "history.json.copy");
  fs::create_directory(state / "history.json.copy");  // stops root too
  set("mlx5_1", "counters/link_downed", "4");
  EXPECT_EQ(check().findings.back().code, "state-unusable");
  check();
  fs::remove(state / "history.json.copy");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_1 flapping: link_downed +4 ")));
}

TEST_F(State, SecondFolderServesWhileTheFirstCannotBeWritten) {
  const TemporaryDirectory folders;
  const node::StateFolder folder({folders.write("first", "a file"), folders / "second"});
  NodeMemory memory = node::StateFolder({state.path()}).load().memory;
  ASSERT_TRUE(folder.lock(Deadline::in(1s)));
  ASSERT_TRUE(folder.save(memory, {}));
  EXPECT_TRUE(folder.load().memory == memory);

  fs::remove(folders / "first");
  memory.history.boot_id = "later";
  ASSERT_TRUE(folder.save(memory, folder.load()));
  EXPECT_TRUE(folder.load().memory == memory);
}

TEST_F(State, WithoutKeepHistoryNothingIsWritten) {
  fs::remove_all(state.path());
  flows::NodeCheckOptions survey = options();
  survey.keep_history = false;
  EXPECT_EQ(flows::check_node(site, survey).ports.size(), 8U);
  EXPECT_FALSE(fs::exists(state.path()));
}

TEST_F(State, UnreachableControllerIsAskedAgainOnlyAfterAWhile) {
  const node::StateFolder folder({state.path()});
  flows::NodeCheckOptions syncing = options();
  syncing.sync_baseline = true;  // this site names no controller, so every fetch fails
  for (const UnixTime age : {10, 600}) {
    NodeMemory memory = folder.load().memory;
    const UnixTime failed = memory.history.fetch_failed = unix_now() - age;
    ASSERT_TRUE(folder.save(memory, {}));
    EXPECT_THAT(lines(flows::check_node(site, syncing)), IsEmpty());
    EXPECT_EQ(folder.load().memory.history.fetch_failed > failed, age == 600);
  }
  EXPECT_TRUE(folder.load().memory.baseline->provisional);
}

TEST_F(State, HangingReadEndsAtTheDeadlineAsUnchecked) {
  std::promise<void> release;
  flows::NodeCheckOptions hanging = options();
  hanging.deadline = Deadline::in(100ms);
  hanging.on_read = [released = release.get_future().share()](const std::string& path) {
    if (!path.ends_with("mlx5_3/ports/1/state")) return;
    released.wait();
    throw std::runtime_error("the test is over");
  };
  EXPECT_THAT(lines(flows::check_node(site, hanging)), ElementsAre(StartsWith("unknown ibguard")));

  // The stuck check holds nothing that the next one needs.
  take_down("mlx5_0");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_0 down")));
  release.set_value();
}

TEST_F(State, HeldLockDoesNotKeepTheVerdictBack) {
  const auto held = node::StateFolder({state.path()}).lock(Deadline::in(1s));
  take_down("mlx5_0");
  flows::NodeCheckOptions hurried = options();
  hurried.deadline = Deadline::in(2s);
  EXPECT_THAT(lines(flows::check_node(site, hurried)),
              ElementsAre(StartsWith("fail node: mlx5_0")));
}

TEST_F(State, FiftyChecksAtOnceCountEachRiseOnce) {
  const std::string counter = root / "sys/class/infiniband/mlx5_0/ports/1/counters/link_downed";
  std::mutex mutex;
  int flaps = 0;
  os::map_in_parallel(std::vector<int>(50), [&](int /*unused*/) {
    {
      const std::lock_guard lock(mutex);
      if (flaps < 9) {
        EXPECT_TRUE(os::replace_file(counter, std::to_string(++flaps)));
      }
    }
    EXPECT_THAT(findings(), Not(Contains(Not(StartsWith("warn")))));
    return 0;
  });
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_0 flapping: link_downed +9 ")));
}

}  // namespace
}  // namespace ibguard::test
