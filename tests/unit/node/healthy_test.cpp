#include <filesystem>

#include "fake_node.hpp"

namespace ibguard::test {
namespace {

class Healthy : public FakeNode {
 protected:
  // At first sight, against its baseline, after a boot, and against a profile that counts its
  // ports.
  void expect_healthy(const std::vector<std::string>& compute_ports) {
    for (int round = 0; round < 4; ++round) {
      if (round == 2) reboot(20);
      if (round == 3) configure(fmt::format("[[nodes]]\nports = {}", compute_ports.size()));
      const flows::NodeCheck result = check();
      std::vector<std::string> names;
      std::ranges::transform(result.ports, std::back_inserter(names), &ComputePort::name);
      EXPECT_THAT(lines(result), IsEmpty()) << "round " << round;
      EXPECT_EQ(names, compute_ports) << "round " << round;
    }
    configure("");
  }

  int reads_of(const std::string& part) {
    int reads = 0;
    flows::NodeCheckOptions counting = options();
    counting.scan_pci_bus = false;
    counting.on_read = [&](const std::string& path) { reads += path.find(part) != path.npos; };
    flows::check_node(site, counting);
    return reads;
  }

  const Card ethernet{.name = "mlx5_1",
                      .slot = 2,
                      .layer = "Ethernet",
                      .rate = "40 Gb/sec (4X QDR)",
                      .model = "MT_ETH"};
};

TEST_F(Healthy, H1UnusedSecondPortWhetherOffOrPolling) {
  add({.name = "mlx4_0", .ports = 2});
  never_cabled("mlx4_0", 2);
  expect_healthy({"mlx4_0:1"});
  set("mlx4_0", "phys_state", "2: Polling", 2);
  expect_healthy({"mlx4_0:1"});
}

TEST_F(Healthy, H2SpareEthernetPort) {
  add({.layer = "Ethernet"});
  add(ethernet);
  never_cabled("mlx5_1");
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H3EthernetBesideInfinibandIsNotComputeAndItsLossOnlyWarns) {
  add({});
  add(ethernet);
  expect_healthy({"mlx5_0"});
  remove("mlx5_1");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("warn node: mlx5_1 missing")));
}

TEST_F(Healthy, H4RoceHasNoLid) {
  add({.layer = "Ethernet"});
  set("mlx5_0", "gid_attrs/ndevs/0", "eth2");
  expect_healthy({"mlx5_0"});
  EXPECT_EQ(check().ports.at(0).fabric, RdmaFabric::roce);
  EXPECT_EQ(check().ports.at(0).netdev, "eth2");
}

TEST_F(Healthy, H5BondWhoseSecondFunctionHasNoDevice) {
  add({.name = "mlx5_bond_0", .layer = "Ethernet", .rate = "200 Gb/sec (2X NDR)"});
  add_to_bus({.function = 1}, "0x020000");
  expect_healthy({"mlx5_bond_0"});
}

TEST_F(Healthy, H6VirtualFunctionsComeAndGo) {
  add({});
  for (int i = 1; i <= 3; ++i) {
    add({.name = fmt::format("mlx5_{}", i), .function = i});
    set_device(fmt::format("mlx5_{}", i), "device/physfn/vendor", "0x15b3");
  }
  take_down("mlx5_1");
  set("mlx5_2", "state", "2: INIT");
  expect_healthy({"mlx5_0"});
  remove("mlx5_3");
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H7Hdr100) {
  add({.rate = "100 Gb/sec (2X HDR)"});
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H8OneLaneEthernet) {
  add({.layer = "Ethernet", .rate = "25 Gb/sec (1X EDR)"});
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H9XdrWithItsManagementDevice) {
  add({.name = "smi1", .ports = 4, .rate = "200 Gb/sec (1X XDR)"});
  add({.rate = "800 Gb/sec (4X XDR)"});
  expect_healthy({"mlx5_0"});
  EXPECT_EQ(check().ports.at(0).rate_gbps, 800);
}

TEST_F(Healthy, H10PlanesThatCarryNoData) {
  add({.name = "roce0", .ports = 12, .layer = "Ethernet"});
  for (int port = 1; port <= 12; ++port) {
    if (port % 3 == 1) never_cabled("roce0", port);
    if (port % 3 == 2) set("roce0", "gids/0", kEmptyGid, port);
  }
  expect_healthy({"roce0:3", "roce0:6", "roce0:9", "roce0:12"});
}

TEST_F(Healthy, H11H12EfaWithoutGuidIsOtherRdma) {
  for (int slot = 1; slot <= 2; ++slot) {
    const std::string name = fmt::format("rdmap{}s0", slot);
    add({.name = name, .slot = slot, .layer = "Unknown", .driver = "efa"});
    set_device(name, "node_guid", "0000:0000:0000:0000");
    set(name, "pkeys/0", "0x0000");
  }
  expect_healthy({"rdmap1s0", "rdmap2s0"});
  EXPECT_EQ(check().ports.at(0).fabric, RdmaFabric::rdma);
}

TEST_F(Healthy, H13OmniPathIsNotInfiniband) {
  add({.name = "opap1s0", .rate = "100 Gb/sec (4X EDR)", .driver = "hfi1"});
  set("opap1s0", "pkeys/0", "0x8001");
  expect_healthy({"opap1s0"});
  EXPECT_EQ(check().ports.at(0).fabric, RdmaFabric::rdma);
}

TEST_F(Healthy, H14IwarpWithoutCounters) {
  add({.name = "irdma0", .layer = "Ethernet", .driver = "ice"});
  set_device("irdma0", "node_type", "4: RNIC");
  set("irdma0", "gids/0", "b496:91aa:bbcc:0000:0000:0000:0000:0000");
  unset("irdma0", "counters");
  expect_healthy({"irdma0"});
  EXPECT_EQ(check().ports.at(0).fabric, RdmaFabric::rdma);
}

TEST_F(Healthy, H15NvlinkManagementIsToldByAnyFunctionsVpdOncePerBoot) {
  add({});
  for (int i = 0; i < 4; ++i) {
    add({.name = fmt::format("mlx5_{}", i + 1),
         .slot = 2,
         .function = i,
         .rate = "100 Gb/sec (2X HDR)"});
  }
  set_device("mlx5_3", "device/vpd", std::string("\x82\0V0SMDL=SW_MNG\x78", 16));
  set("mlx5_1", "state", "2: INIT");
  expect_healthy({"mlx5_0"});
  EXPECT_EQ(reads_of("/vpd"), 0);
  EXPECT_EQ(reads_of("mlx5_2/ports/1/counters"), 0);
}

TEST_F(Healthy, H16RefusedCountersAreTriedOncePerBoot) {
  add({});
  unset("mlx5_0", "counters/link_downed");
  set("mlx5_0", "counters/link_downed/unreadable", "");
  EXPECT_EQ(reads_of("/counters/"), 1);
  EXPECT_EQ(reads_of("/counters/"), 0);
  reboot();
  EXPECT_EQ(reads_of("/counters/"), 1);
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H17CountersWithoutAnAgent) {
  add({});
  set("mlx5_0", "counters/link_downed", "N/A (no PMA)");
  expect_healthy({"mlx5_0"});
  EXPECT_THAT(check().error_counters, IsEmpty());
}

TEST_F(Healthy, H18FullCountersAreANote) {
  add({});
  set("mlx5_0", "counters/link_downed", "255");
  set("mlx5_0", "counters/symbol_error", "65535");
  expect_healthy({"mlx5_0"});
  EXPECT_EQ(check().findings.at(0).found, "link_downed 255, symbol_error 65535");
}

TEST_F(Healthy, H19NoCableAndNoRate) {
  add({.ports = 2});
  never_cabled("mlx5_0", 1);
  unset("mlx5_0", "rate");
  expect_healthy({"mlx5_0:2"});
}

// The generated tree never has infiniband_mad, umad, issm or rdma_cm.
TEST_F(Healthy, H20H21H23OnlyUverbsMattersWhateverMpiIsSetTo) {
  add({});
  write("etc/openmpi/openmpi-mca-params.conf", "btl = self");
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, H22NoPcieFilesEvenWhereAProfileStatesTheLink) {
  add({.name = "mlx4_0", .rate = "56 Gb/sec (4X FDR)", .driver = "mlx4_core"});
  erase("sys/class/infiniband/mlx4_0/device/current_link_speed");
  expect_healthy({"mlx4_0"});
  configure("[[nodes]]\npcie = 'Gen3 x8'");
  EXPECT_THAT(findings(), IsEmpty());
}

TEST_F(Healthy, H24SparseGidTable) {
  add({.layer = "Ethernet"});
  unset("mlx5_0", "gids/0");
  set("mlx5_0", "gids/1", kEmptyGid);
  set("mlx5_0", "gids/3", "0000:0000:0000:0000:0000:ffff:0a00:0001");
  set("mlx5_0", "gid_attrs/ndevs/3", "eth2");
  expect_healthy({"mlx5_0"});
  EXPECT_EQ(check().ports.at(0).netdev, "eth2");
}

TEST_F(Healthy, NewCardInAnOlderSlot) {
  add({});
  set_device("mlx5_0", "device/current_link_speed", "8.0 GT/s PCIe");
  set_device("mlx5_0", "device/../max_link_speed", "8.0 GT/s PCIe");
  expect_healthy({"mlx5_0"});
}

TEST_F(Healthy, NodeWithoutRdmaAndWithALowMemlock) {
  set_slurmd_memlock("65536");
  expect_healthy({});
  EXPECT_FALSE(check().expects_rdma);
}

TEST_F(Healthy, EachPortCostsFewFirmwareCommands) {
  add_eight();
  check();
  EXPECT_EQ(reads_of("/ports/1/"), 8 * 9);
  EXPECT_EQ(reads_of("/sys/bus/pci"), 0);
}

}  // namespace
}  // namespace ibguard::test
