#include <filesystem>

#include "fake_node.hpp"
#include "judge/node/node.hpp"
#include "node/verbs_files.hpp"

namespace ibguard::test {
namespace {

// Eight healthy ports that have been seen once.
class Faults : public FakeNode {
 protected:
  Faults() {
    add_eight();
    EXPECT_THAT(findings(), IsEmpty());
  }
  void forget() { std::filesystem::remove_all(state.path()); }

  // What only a live libibverbs can report, judged on this node's snapshot.
  std::vector<std::string> findings_with(const VerbsAccess& access, bool in_container = false) {
    NodeSnapshot snapshot = check().snapshot;
    snapshot.verbs["mlx5_0"] = access;
    snapshot.in_container = in_container;
    return lines({judge::judge_node(snapshot, {}, {}, {})});
  }
  VerbsAccess unlisted() {
    return node::explain_unlisted_device(node::Machine(root.path()), check().snapshot.ports.at(0));
  }
};

TEST_F(Faults, F1LostLinkFailsEveryTimeAndNamesThePort) {
  take_down("mlx5_4");
  for (int i = 0; i < 2; ++i) {
    EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_4 down: Polling, expected ACTIVE"));
  }
  EXPECT_EQ(check().ports.size(), 7U);
}

TEST_F(Faults, F1WithNothingExpectedALeftoverLidOnlyWarns) {
  forget();
  take_down("mlx5_4");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_4 lost its link")));
}

TEST_F(Faults, F2PortSwitchedOff) {
  never_cabled("mlx5_1");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_1 down: Disabled, expected ACTIVE"));
}

TEST_F(Faults, F3NoSubnetManagerIsTheNodesOnlyOnAnExpectedPort) {
  set("mlx5_6", "state", "2: INIT");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_6 has no SM: INIT, expected ACTIVE"));
  forget();
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail fabric: mlx5_6 has no SM")));
  EXPECT_THAT(lines(accept()), IsEmpty());
}

TEST_F(Faults, F4HalfRateFailsAndAtFirstSightWarns) {
  set("mlx5_2", "rate", "100 Gb/sec (4X EDR)");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_2 slow: 100 Gb/s, expected 200 Gb/s"));
  forget();
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_2 slower than its siblings")));
}

TEST_F(Faults, F5LostLanes) {
  set("mlx5_2", "rate", "100 Gb/sec (2X HDR)");
  EXPECT_THAT(findings(),
              ElementsAre("fail node: mlx5_2 narrow: 100 Gb/s (2X), expected 200 Gb/s"));
  forget();
  set("mlx5_2", "rate", "25 Gb/sec (1X EDR)");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_2 narrow")));
}

TEST_F(Faults, F6NarrowPcieFailsUnlessTheSlotIsNarrowOrThePortSlow) {
  forget();
  set_device("mlx5_3", "device/current_link_width", "8");
  EXPECT_THAT(findings(),
              ElementsAre("fail node: mlx5_3 PCIe slow: 16 GT/s x8, expected 16 GT/s x16"));
  set_device("mlx5_3", "device/../max_link_width", "8");
  EXPECT_THAT(findings(), IsEmpty());

  add({.name = "mlx5_8", .slot = 9, .rate = "100 Gb/sec (4X EDR)", .model = "other"});
  set_device("mlx5_8", "device/current_link_width", "8");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_8 PCIe slow")));
}

TEST_F(Faults, F7SlowPcieWithoutItsLimitsFailsByBaselineAndWarnsBySiblings) {
  set_device("mlx5_6", "device/current_link_speed", "8 GT/s");
  erase("sys/class/infiniband/mlx5_6/device/max_link_speed");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_6 PCIe slow: 8 GT/s x16")));
  forget();
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_6 PCIe slow: 8 GT/s x16")));
}

TEST_F(Faults, F8AbsentCardIsNamedThoughTheOthersAreRenumbered) {
  remove("mlx5_6");
  rename("mlx5_7", "mlx5_6");
  EXPECT_THAT(findings(),
              ElementsAre("fail node: mlx5_6 missing: no device at 0000:07:00.0, expected ACTIVE"));
}

TEST_F(Faults, F8NoCardAtAll) {
  erase("sys/class");
  erase("sys/bus");
  const flows::NodeCheck result = check();
  EXPECT_THAT(lines(result), testing::AllOf(testing::SizeIs(8), Each(HasSubstr("missing"))));
  EXPECT_TRUE(result.expects_rdma);
}

TEST_F(Faults, F9CardOnTheBusWithoutPortOrDriver) {
  remove("mlx5_1");
  add_to_bus({.slot = 2}, "0x020700");
  flows::NodeCheckOptions as_prolog = options();
  as_prolog.scan_pci_bus = false;
  EXPECT_THAT(lines(flows::check_node(site, as_prolog)),
              ElementsAre(StartsWith("fail node: mlx5_1 missing: mlx5_core gives no port at")));
  forget();
  add_to_bus({.slot = 2, .driver = ""}, "0x020700");
  EXPECT_THAT(findings(), ElementsAre("warn node: 0000:02:00.0 shows no port: no driver"));
  add_to_bus({.slot = 2, .driver = "vfio-pci"}, "0x020700");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Faults, F10NoVerbsInTheKernel) {
  erase("sys/class/infiniband_verbs/uverbs5");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_5 has no verbs: no uverbs entry"));
}

TEST_F(Faults, F11MissingDeviceNode) {
  erase("dev/infiniband/uverbs1");
  EXPECT_THAT(findings(),
              ElementsAre("fail node: mlx5_1 closed to users: no /dev/infiniband/uverbs1"));
  EXPECT_EQ(check().ports.size(), 7U);
}

TEST_F(Faults, F12DeviceNodeThatUsersCannotWrite) {
  for (const int mode : {0600, 0644}) {
    std::filesystem::permissions(root / "dev/infiniband/uverbs1", std::filesystem::perms(mode));
    EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_1 closed to users")));
  }
}

TEST_F(Faults, F13RefusedOpenIsTheUsersInAContainerAndInconclusiveOnABusyNode) {
  const VerbsAccess refused{VerbsAccess::Step::open, "Operation not permitted", EPERM};
  EXPECT_THAT(findings_with(refused), ElementsAre(StartsWith("fail node: mlx5_0 does not open")));
  EXPECT_THAT(findings_with(refused, true), ElementsAre(StartsWith("fail user:")));
  for (const int error : {ENOMEM, EMFILE, ETIMEDOUT}) {
    EXPECT_THAT(findings_with({VerbsAccess::Step::open, "busy", error}),
                ElementsAre(StartsWith("unknown ibguard:")));
  }
}

TEST_F(Faults, F14NoProviderLibrary) {
  write("proc/self/maps", "7f00-7f01 r-xp 0 0:1 2 /usr/lib/libibverbs/librxe-rdmav34.so");
  EXPECT_THAT(findings_with(unlisted()),
              ElementsAre("fail node: mlx5_0 has no provider: libibverbs cannot load libmlx5"));
}

TEST_F(Faults, F15LoadedProviderRefusesTheDriver) {
  write("proc/self/maps", "7f00-7f01 r-xp 0 0:1 2 /usr/lib/libmlx5.so.1.24.44.0");
  write("sys/class/infiniband_verbs/uverbs0/abi_version", "6");
  EXPECT_THAT(findings_with(unlisted()),
              ElementsAre("fail node: mlx5_0 ABI mismatch: libmlx5 refuses the driver's ABI 6"));
}

TEST_F(Faults, F16KernelAndLibraryMismatchLeavesNoPortToJobs) {
  write("sys/class/infiniband_verbs/abi_version", "7");
  const flows::NodeCheck result = check();
  EXPECT_THAT(lines(result), Contains(StartsWith("fail node: mlx5_0 ABI mismatch")));
  EXPECT_THAT(result.ports, IsEmpty());
}

TEST_F(Faults, F17FlapsAreSeenEvenWithAFullCounter) {
  set("mlx5_0", "counters/link_downed", "255");
  forget();
  for (int i = 0; i < 3; ++i) {
    EXPECT_THAT(findings(), IsEmpty());
    take_down("mlx5_0");
    check();
    set("mlx5_0", "state", "4: ACTIVE");
    set("mlx5_0", "rate", Card{}.rate);
  }
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_0 flapping: link_downed +3")));
}

TEST_F(Faults, F18ElevenFlapsFail) {
  set("mlx5_3", "counters/link_downed", "10");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_3 flapping")));
  set("mlx5_3", "counters/link_downed", "11");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_3 flapping: link_downed +11")));
  EXPECT_THAT(lines(accept()), IsEmpty());
}

TEST_F(Faults, F19RisingReceiveErrorsAreTheFabrics) {
  set("mlx5_3", "counters/port_rcv_errors", "500");
  EXPECT_THAT(findings(),
              ElementsAre(StartsWith("warn fabric: mlx5_3 has errors: port_rcv_errors +500")));
}

TEST_F(Faults, F21PkeysAreTheSites) {
  set("mlx5_0", "pkeys/0", "0x7fff");
  set("mlx5_0", "pkeys/1", "0x8002");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn site: mlx5_0 limited at P_Key index 0")));
  set("mlx5_0", "pkeys/0", "0x8000");
  set("mlx5_0", "pkeys/1", "0x0000");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail site: mlx5_0 has no P_Key")));
}

TEST_F(Faults, F23ActivePortWithoutAnyGid) {
  set("mlx5_0", "gids/0", "fe80:0000:0000:0000:0000:0000:0000:0000");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_0 has no GID")));
}

TEST_F(Faults, F25NodeThatNeverHadItsProfilesPorts) {
  forget();
  erase("sys/class");
  erase("sys/bus");
  EXPECT_FALSE(check().expects_rdma);
  configure("[[nodes]]\nports = 8");
  EXPECT_THAT(findings(), ElementsAre("fail node: ports too few: 0 working, expected 8"));
}

TEST_F(Faults, F26SlurmdsHardMemlock) {
  set_slurmd_memlock("unlimited");
  EXPECT_THAT(findings(), IsEmpty());
  set_slurmd_memlock("65536");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: memlock too low: 64 KiB in slurmd")));
  configure("[[nodes]]\nports = 0");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Faults, OddFirmwareWarnsAndTheWorstFindingComesFirst) {
  set_device("mlx5_0", "fw_ver", "20.28.1002");
  take_down("mlx5_7");
  EXPECT_THAT(findings(),
              ElementsAre(StartsWith("fail node: mlx5_7 down"),
                          "warn node: mlx5_0 firmware differs: 20.28.1002, expected 20.31.2354"));
}

TEST_F(Faults, PortThatTurnedToEthernet) {
  set("mlx5_2", "link_layer", "Ethernet");
  const auto changed = ElementsAre("fail node: mlx5_2 changed type: Ethernet, expected InfiniBand");
  EXPECT_THAT(findings(), changed);
  configure("[[nodes]]\nports = 8");
  EXPECT_THAT(findings(), changed);
}

TEST_F(Faults, UnreadableIsNeitherHealthyNorBroken) {
  unset("mlx5_2", "state");
  unset("mlx5_3", "rate");
  const auto unknown = testing::AllOf(testing::SizeIs(2), Each(StartsWith("unknown ibguard")));
  EXPECT_THAT(findings(), unknown);
  configure("[[nodes]]\nports = 8\nmin_rate = 200");
  EXPECT_THAT(findings(), unknown);
}

}  // namespace
}  // namespace ibguard::test
