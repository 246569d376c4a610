#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "judge/pair/rails.hpp"
#include "offers.hpp"

namespace ibguard::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

judge::RailPlan address(const PortOffer& a, const PortOffer& b) {
  return judge::address_rail(a, b, {.service_level = 3, .traffic_class = 106});
}

TEST(InfinibandAddress, IsThePeersLidWithoutGrh) {
  const auto [there, back] = address(infiniband_port("a", 5), infiniband_port("b", 9)).paths;
  EXPECT_EQ(there.peer_lid, 9);
  EXPECT_EQ(back.peer_lid, 5);
  EXPECT_FALSE(there.global || back.global);
  EXPECT_EQ(there.service_level, 3);
}

TEST(InfinibandAddress, HasAGrhBothWaysIfEitherPortRequiresOne) {
  PortOffer virtual_function = infiniband_port("b", 9);
  virtual_function.grh_required = true;
  const auto [there, back] = address(infiniband_port("a", 5), virtual_function).paths;
  EXPECT_TRUE(there.global && back.global);
  EXPECT_EQ(there.peer_gid, virtual_function.gids[0].bytes);
  EXPECT_EQ(there.peer_lid, 9);
}

TEST(InfinibandAddress, CrossesARouterByTheForwardableLid) {
  PortOffer a = infiniband_port("a", 5, "fec0:0:0:1::");
  PortOffer b = infiniband_port("b", 5, "fec0:0:0:2::");
  EXPECT_TRUE(address(a, b).result.guessed);

  a.gids.push_back(gid(1, GidType::infiniband, "fec0:0:4001:1::5"));
  b.gids.push_back(gid(1, GidType::infiniband, "fec0:0:4002:2::5"));
  const judge::RailPlan plan = address(a, b);
  EXPECT_FALSE(plan.result.guessed);
  EXPECT_TRUE(plan.paths[0].global);
  EXPECT_EQ(plan.paths[0].gid_index, 1);
  EXPECT_EQ(plan.paths[0].peer_lid, 0x4002);
  EXPECT_EQ(plan.paths[1].peer_lid, 0x4001);
}

judge::RailPlan with_partitions(std::vector<PartitionKey> ours, std::vector<PartitionKey> theirs) {
  PortOffer a = infiniband_port("a", 5);
  PortOffer b = infiniband_port("b", 9);
  a.partitions = std::move(ours);
  b.partitions = std::move(theirs);
  return address(a, b);
}

TEST(PartitionKey, F21IsMatchedByValueAndNotByIndex) {
  const auto plan = with_partitions({{0, 0x7fff}, {1, 0x8012}}, {{0, 0x8012}, {1, 0x7fff}});
  EXPECT_EQ(plan.paths[0].partition_index, 1);
  EXPECT_EQ(plan.paths[1].partition_index, 0);
}

TEST(PartitionKey, NeedsOneFullMemberAndPrefersTwo) {
  EXPECT_THAT(with_partitions({{0, 0xffff}}, {{0, 0x7fff}}).result.mismatches.partition, IsEmpty());
  const auto plan = with_partitions({{0, 0x8001}, {1, 0x8002}}, {{0, 0x0001}, {4, 0x8002}});
  EXPECT_EQ(plan.paths[1].partition_index, 4);
}

TEST(PartitionKey, TwoLimitedMembersCannotTalk) {
  const RailResult result = with_partitions({{0, 0x7fff}, {1, 0x8001}}, {{0, 0x7fff}}).result;
  EXPECT_EQ(result.transfer.outcome, Outcome::unaddressable);
  EXPECT_EQ(result.mismatches.partition, "0x7fff,0x8001 against 0x7fff");
}

TEST(RoceAddress, F23PrefersVersion2Ipv4WithAGrh) {
  const PortOffer b = roce_port("b", "10.0.0.2");
  const judge::RailPlan plan = address(roce_port("a", "10.0.0.1"), b);
  EXPECT_TRUE(plan.paths[0].global);
  EXPECT_EQ(plan.paths[0].gid_index, 3);
  EXPECT_EQ(plan.paths[0].peer_gid, b.gids[3].bytes);
  EXPECT_EQ(plan.paths[0].traffic_class, 106);
  EXPECT_FALSE(plan.result.routed());
}

TEST(RoceAddress, H24TakesEachEndsOwnIndexAndASharedSubnet) {
  const PortOffer sparse = port_offer(
      "b", RdmaFabric::roce,
      {gid(5, GidType::roce_v2, "192.168.0.2", 24), gid(7, GidType::roce_v2, "10.0.0.2", 24)});
  const judge::RailPlan plan = address(roce_port("a", "10.0.0.1"), sparse);
  EXPECT_EQ(plan.paths[0].gid_index, 3);
  EXPECT_EQ(plan.paths[1].gid_index, 7);
}

TEST(RoceAddress, PrefersGlobalIpv6ToLinkLocal) {
  PortOffer port = roce_port("a", "");
  port.gids.push_back(gid(5, GidType::roce_v2, "fd00::1"));
  EXPECT_EQ(address(port, port).paths[0].gid_index, 5);
}

TEST(RoceAddress, NamesAMismatchAndFallsBackOnWhatIsShared) {
  const judge::RailPlan plan = address(roce_port("a", "10.0.0.1"), roce_port("b", ""));
  EXPECT_EQ(plan.result.mismatches.gid, "RoCE v2 IPv4 against RoCE v2 link-local");
  EXPECT_EQ(plan.paths[0].gid_index, 1);

  const auto only = [](GidType type) {
    return port_offer("p", RdmaFabric::roce, {gid(0, type, "10.0.0.1", 24)});
  };
  EXPECT_EQ(address(only(GidType::roce_v1), only(GidType::roce_v2)).result.transfer.outcome,
            Outcome::unaddressable);
}

TEST(RoceAddress, SubnetsNeedNotEndOnAByte) {
  EXPECT_FALSE(
      address(roce_port("a", "10.0.0.2", 31), roce_port("b", "10.0.0.3", 31)).result.routed());
  EXPECT_EQ(address(roce_port("a", "10.0.0.1", 31), roce_port("b", "10.0.0.2", 31)).result.subnets,
            "10.0.0.1/31 against 10.0.0.2/31");
}

TEST(Mtu, F22IsTheSmallerAndTheDifferenceIsNamed) {
  PortOffer small = roce_port("a", "10.0.0.1");
  small.mtu_bytes = 1024;
  const judge::RailPlan plan = address(small, roce_port("b", "10.0.0.2"));
  EXPECT_EQ(plan.paths[0].mtu_bytes, 1024);
  EXPECT_EQ(plan.paths[1].mtu_bytes, 1024);
  EXPECT_EQ(plan.result.mismatches.mtu, "1024 against 4096");
}

// "a-b", or "a?b" for a guess.
std::vector<std::string> rails(std::vector<PortOffer> a, std::vector<PortOffer> b) {
  std::vector<std::string> names;
  for (const auto& [paths, result] : judge::plan_rails({std::move(a)}, {std::move(b)}, {})) {
    names.push_back(result.ports[0] + (result.guessed ? "?" : "-") + result.ports[1]);
  }
  return names;
}

PortOffer on_rail(PortOffer offer, const std::string& rail) {
  offer.port.rail = rail;
  return offer;
}

TEST(Rails, FollowTheSitesNamesFirst) {
  EXPECT_THAT(rails({on_rail(infiniband_port("p", 1), "x"), on_rail(infiniband_port("q", 2), "y")},
                    {on_rail(infiniband_port("p", 3), "y"), on_rail(infiniband_port("q", 4), "x")}),
              UnorderedElementsAre("p-q", "q-p"));
  EXPECT_THAT(
      rails({on_rail(infiniband_port("p", 1), "x")}, {on_rail(infiniband_port("p", 3), "y")}),
      IsEmpty());
}

TEST(Rails, F24FollowSubnetsWhateverTheDevicesAreCalled) {
  EXPECT_THAT(rails({roce_port("p", "10.0.0.1"), roce_port("q", "10.1.0.1")},
                    {roce_port("p", "10.1.0.2"), roce_port("q", "10.0.0.2")}),
              UnorderedElementsAre("p-q", "q-p"));
}

TEST(Rails, AreAGuessWhereSeveralShareASubnetOrNoneDo) {
  EXPECT_THAT(rails({infiniband_port("p", 1), infiniband_port("q", 2)}, {infiniband_port("q", 4)}),
              ElementsAre("q?q"));
  PortOffer first_slot = roce_port("z", "10.2.0.1");
  PortOffer second_slot = roce_port("y", "10.3.0.1");
  first_slot.port.pci_address = "0000:18:00.0";
  second_slot.port.pci_address = "0000:c1:00.0";
  EXPECT_THAT(
      rails({roce_port("p", "10.0.0.1"), roce_port("q", "10.1.0.1")}, {second_slot, first_slot}),
      ElementsAre("p?z", "q?y"));
}

TEST(Rails, OnePortEachIsNoGuessEvenWhenRouted) {
  EXPECT_THAT(rails({roce_port("p", "10.0.0.1")}, {roce_port("q", "10.1.0.1")}),
              ElementsAre("p-q"));
}

TEST(Rails, LeaveSparePortsAndOtherFabricsOut) {
  EXPECT_THAT(
      rails({roce_port("p", "10.0.0.1"), roce_port("spare", "10.8.0.1")},
            {roce_port("p", "10.0.0.2"), roce_port("spare", "10.9.0.1"), infiniband_port("i", 1)}),
      ElementsAre("p-p"));
}

TEST(Rails, KeepAPortThatLostItsAddress) {
  EXPECT_THAT(rails({roce_port("p", "10.0.0.1"), roce_port("q", "")},
                    {roce_port("p", "10.0.0.2"), roce_port("q", "10.1.0.2")}),
              ElementsAre("p-p", "q?q"));
}

RC_GTEST_PROP(Rails, UseEachPortAtMostOnce, ()) {
  const auto some_ports = [] {
    std::vector<PortOffer> ports;
    for (int i = *rc::gen::inRange(0, 6); i > 0; --i) {
      const std::string subnet =
          *rc::gen::element<std::string>("", "10.0.0.1", "10.1.0.1", "10.2.0.1");
      ports.push_back(on_rail(roce_port(std::to_string(i), subnet),
                              *rc::gen::element<std::string>("", "", "x", "y")));
    }
    return Offer{ports};
  };
  std::array<std::set<std::string>, 2> used;
  for (const judge::RailPlan& plan : judge::plan_rails(some_ports(), some_ports(), {})) {
    RC_ASSERT(used[0].insert(plan.paths[0].port).second);
    RC_ASSERT(used[1].insert(plan.paths[1].port).second);
  }
}

}  // namespace
}  // namespace ibguard::test
