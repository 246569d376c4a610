#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <filesystem>

#include "judge/record/fallback_watch.hpp"
#include "judge/record/step_tracker.hpp"
#include "judge/record/usage.hpp"
#include "meter/port_activity.hpp"
#include "meter/step_processes.hpp"
#include "shares.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::test {
namespace {

using testing::ElementsAre;

const StepProcess kHolder{10, "solver", {"mlx5_0"}, {1}};
const StepProcess kNotHolder{10, "solver", {}, {1}};

// One sample a second, between which the port sends 1 MiB.
PortUse port_use_of(const std::vector<std::vector<StepProcess>>& samples) {
  judge::StepTracker tracker({kMlx5});
  Usage total;
  int second = 0;
  for (const auto& processes : samples) {
    judge::add_usage(total,
                     tracker.advance({.elapsed = second * 1s,
                                      .processes = processes,
                                      .port_sent_bytes = {{"mlx5_0", (500 + second) * kMiB}}}));
    ++second;
  }
  return total.ports.at(0);
}

TEST(StepTracker, AShortJobsPortBytesCountUntilItsProcessEnds) {
  EXPECT_EQ(port_use_of({{kNotHolder}, {kHolder}, {}, {}}), (PortUse{"mlx5_0", 2 * kMiB, kMiB}));
}

TEST(StepTracker, ALibrarysPassingLookAtADeviceIsNotUse) {
  EXPECT_EQ(port_use_of({{kNotHolder}, {kHolder}, {kNotHolder}, {}}).held_bytes, 0);
  EXPECT_EQ(port_use_of({{}, {kHolder}, {kHolder}, {kHolder}, {kHolder}, {kNotHolder}}).held_bytes,
            5 * kMiB);
}

TEST(StepTracker, OurOwnProbesAreNotTheJobs) {
  const StepProcess probe{11, "ibguard-step", {"mlx5_0", "rxe0"}};
  EXPECT_EQ(port_use_of({{}, {probe}, {}}).held_bytes, 0);

  judge::StepTracker tracker({kRxe});
  const std::vector roce = {to_node(2, kMiB, Carrier::soft_roce)};
  EXPECT_TRUE(tracker.advance({.processes = {probe}, .flows = roce}).flows.empty());
  EXPECT_TRUE(tracker.advance({.flows = roce}).flows.empty());
  EXPECT_EQ(tracker.advance({.processes = {kHolder}, .flows = roce}).flows, roce);
}

TEST(StepTracker, UdpToTheRocePortIsPlainTrafficWithoutASoftwareDevice) {
  const Usage usage =
      judge::StepTracker({kMlx5}).advance({.flows = {to_node(2, kMiB, Carrier::soft_roce)}});
  EXPECT_THAT(usage.flows, ElementsAre(to_node(2, kMiB)));
}

RC_GTEST_PROP(Usage, StaysBoundedAndLosesNoByte, ()) {
  // Shrinking a failure of this size would take many minutes.
  using Sends = std::vector<std::pair<std::uint8_t, std::uint32_t>>;
  const Sends sends = *rc::gen::noShrink(rc::gen::arbitrary<Sends>());
  Usage total;
  std::uint64_t sent = 0;
  for (const auto& [node, bytes] : sends) {
    judge::add_usage(total, {.flows = {to_node(node, bytes)}});
    sent += bytes;
  }
  RC_ASSERT(total.flows.size() <= Usage::kMaxFlows);
  RC_ASSERT(judge::sent_bytes(total) == sent);
}

TEST(Usage, ALinkChangeThatTwoStepsSawIsKeptOnce) {
  Usage total;
  for (const bool up : {false, false, true, true})
    judge::add_usage(total, {.link_changes = {{1, "rxe0", up}}});
  EXPECT_EQ(total.link_changes.size(), 2);
}

TEST(Usage, CounterRisesSurviveAReset) {
  EXPECT_EQ(
      judge::counter_rises({{"p", {{"rose", 5}, {"reset", 9}, {"same", 3}}}, {"gone", {{"a", 1}}}},
                           {{"p", {{"rose", 8}, {"reset", 2}, {"same", 3}, {"new", 7}}}}),
      (PortCounters{{"p", {{"rose", 3}, {"reset", 2}}}}));
}

judge::FallbackWatch watch_for(int windows, const Usage& each) {
  judge::FallbackWatch watch;
  for (int i = 1; i <= windows; ++i) watch.advance(i * judge::FallbackWatch::kWindow, each, in_job);
  return watch;
}

TEST(FallbackWatch, StopsOnlySustainedTwoWayTcpWithoutRdma) {
  const Flow talk{address_of(2), "eth0", Carrier::ethernet, 9 * kMiB, 9 * kMiB};
  const Flow copy{address_of(2), "eth0", Carrier::ethernet, 900 * kMiB, 20 * kMiB};
  const Flow outside{"192.0.2.9", "eth0", Carrier::ethernet, 9 * kMiB, 9 * kMiB};
  EXPECT_TRUE(watch_for(3, {.flows = {talk}}).keeps_talking_over_ip());
  EXPECT_FALSE(watch_for(2, {.flows = {talk}}).keeps_talking_over_ip());
  EXPECT_FALSE(watch_for(50, {.flows = {copy}}).keeps_talking_over_ip());
  EXPECT_FALSE(watch_for(50, {.flows = {outside}}).keeps_talking_over_ip());
  EXPECT_FALSE(
      watch_for(50, {.flows = {talk}, .ports = {{"mlx5_0", kMiB}}}).keeps_talking_over_ip());
  EXPECT_TRUE(watch_for(1, {.flows = {talk}}).bulk_over_ip());
  EXPECT_FALSE(watch_for(1, {.flows = {talk}, .ports = {{"mlx5_0", 90 * kMiB}}}).bulk_over_ip());
}

TEST(StepCgroup, IsFoundInBothVersions) {
  const auto unified =
      meter::find_step_cgroup("0::/system.slice/slurmstepd.scope/job_7/step_0/user/task_0\n");
  EXPECT_EQ(unified->directory, "/sys/fs/cgroup/system.slice/slurmstepd.scope/job_7/step_0/user");
  EXPECT_TRUE(unified->unified);
  const auto hybrid = meter::find_step_cgroup(
      "9:memory:/slurm/uid_5/job_7/step_batch/task_0\n4:freezer:/slurm/uid_5/job_7/step_batch\n"
      "0::/system.slice/slurmd.service\n");
  EXPECT_EQ(hybrid->directory, "/sys/fs/cgroup/freezer/slurm/uid_5/job_7/step_batch");
  EXPECT_FALSE(hybrid->unified);
  EXPECT_FALSE(meter::find_step_cgroup("0::/system.slice/slurmd.service\n"));
}

class StepProcesses : public testing::Test {
 protected:
  void open(int pid, int descriptor, const std::string& target) const {
    const std::string folder = fmt::format("proc/{}", pid);
    root.write(folder + "/comm", "solver\n");
    std::filesystem::create_directory(root / (folder + "/fd"));
    std::filesystem::create_symlink(target, root / fmt::format("{}/fd/{}", folder, descriptor));
  }
  std::vector<int> holders(size_t descriptors) {
    std::set<int> pids;
    for (const StepProcess& process : watch.read(descriptors)) {
      if (!process.rdma_devices.empty()) pids.insert(process.pid);
    }
    return {pids.begin(), pids.end()};
  }
  void SetUp() override { root.write("sys/class/infiniband_verbs/uverbs3/ibdev", "mlx5_0\n"); }

  const TemporaryDirectory root;
  meter::ProcessWatch watch{{"/step"}, root.path()};
};

TEST_F(StepProcesses, NamesTheDevicesThatTheyHold) {
  root.write("step/task_0/cgroup.procs", "10\n11\n");
  open(10, 3, "/dev/infiniband/uverbs3");
  open(10, 4, "/dev/infiniband/rdma_cm");
  open(10, 5, "socket:[77]");

  const auto processes = watch.read(meter::ProcessWatch::kEveryDescriptor);
  ASSERT_EQ(processes.size(), 1);
  EXPECT_EQ(processes[0].name, "solver");
  EXPECT_THAT(processes[0].rdma_devices, ElementsAre("mlx5_0"));
  EXPECT_THAT(processes[0].sockets, ElementsAre(77));
}

TEST_F(StepProcesses, TakeTurnsButAClosedDeviceOrAnExitShowsAtOnce) {
  root.write("step/cgroup.procs", "10\n11\n12\n");
  for (const int pid : {10, 11, 12}) {
    open(pid, 0, "/dev/null");
    open(pid, 3, "/dev/infiniband/uverbs3");
  }
  EXPECT_THAT(holders(2), ElementsAre(10));
  EXPECT_THAT(holders(2), ElementsAre(10, 11));
  EXPECT_THAT(holders(2), ElementsAre(10, 11, 12));

  std::filesystem::remove(root / "proc/12/fd/3");
  root.write("step/cgroup.procs", "10\n12\n");
  EXPECT_THAT(holders(2), ElementsAre(10));
}

TEST(PortActivity, ReadsDataInUnitsOfFourBytesAndTheState) {
  const TemporaryDirectory root;
  root.write("sys/class/infiniband/mlx5_0/ports/1/counters/port_xmit_data", "25\n");
  root.write("sys/class/infiniband/mlx5_0/ports/1/state", "4: ACTIVE\n");
  EXPECT_EQ(meter::read_sent_bytes(kMlx5, root.path()), 100);
  EXPECT_TRUE(meter::is_port_active(kMlx5, root.path()));
  EXPECT_EQ(meter::read_sent_bytes(kRxe, root.path()), std::nullopt);
  EXPECT_FALSE(meter::is_port_active(kRxe, root.path()));
}

}  // namespace
}  // namespace ibguard::test
