#include <gmock/gmock.h>

#include "model_fabric.hpp"

namespace ibguard::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::SizeIs;
using testing::UnorderedElementsAre;

const HostList kJob = *HostList::parse("n[20-21]");

std::vector<std::string> found_by(ModelFabric& fabric, int node = 20,
                                  Effort effort = Effort::quick) {
  return in_brief(fabric.check(node, kJob, effort));
}

auto all_of_node(int bad) {
  return [bad](int a, int, int) { return a == bad; };
}

TEST(Blame, AHealthyPairCostsOneTest) {
  ModelFabric fabric(64);
  EXPECT_THAT(found_by(fabric), IsEmpty());
  EXPECT_THAT(fabric.batches, ElementsAre(SizeIs(1)));
}

TEST(Blame, BothEndsNameTheSameBadNodeAfterOneBatch) {
  ModelFabric fabric(64);
  fabric.cut(all_of_node(21));
  EXPECT_THAT(found_by(fabric, 20), ElementsAre("pair-unreachable n21 r0"));
  EXPECT_THAT(fabric.batches, SizeIs(2));
  EXPECT_THAT(found_by(fabric, 21), ElementsAre("pair-unreachable n21 r0"));
}

TEST(Blame, NamesTheRailAndHowItFails) {
  ModelFabric fabric(64, 3);
  fabric.cut([](int a, int, int rail) { return a == 21 && rail == 1; }, Outcome::large_lost);
  fabric.cut([](int a, int, int rail) { return a == 20 && rail == 2; }, Outcome::corrupt);
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-large-packets n21 r1", "pair-corrupt n20 r2"));
}

TEST(Blame, TwoBadNodesAreNamedOnceWitnessesPassWithEachOther) {
  ModelFabric fabric(64);
  fabric.cut([](int a, int, int) { return a == 20 || a == 21; });
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-unreachable n20 r0", "pair-unreachable n21 r0"));
}

TEST(Blame, ACutPathALostLeafAndADeadFabricBlameNoNode) {
  const std::vector<std::function<bool(int, int, int)>> faults = {
      [](int a, int b, int) { return a == 20 && b == 21; },
      [](int a, int b, int) { return a >= 18 && a <= 20 && (b < 18 || b > 20); },
      [](int, int, int) { return true; }};
  for (const auto& fault : faults) {
    ModelFabric fabric(64);
    fabric.cut(fault);
    EXPECT_THAT(found_by(fabric), ElementsAre("pair-path n20 n21 r0"));
  }
}

TEST(Blame, SilentWitnessesProveNothing) {
  ModelFabric fabric(64);
  fabric.cut(all_of_node(21));
  for (int node = 0; node < 64; ++node) {
    if (node != 20 && node != 21) fabric.silent.insert(node);
  }
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-path n20 n21 r0"));
  fabric.silent.erase(22);
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-unreachable n21 r0"));
}

TEST(Blame, AQuickFailureAloneIsNothing) {
  ModelFabric fabric(64);
  fabric.shape = [](int, int, int, Effort effort, RailResult& rail) {
    if (effort == Effort::quick) rail.transfer.outcome = Outcome::unreachable;
  };
  EXPECT_THAT(found_by(fabric), IsEmpty());
}

TEST(Blame, APartnerThatDiesBeforeTheRetestLeavesThePairUntested) {
  ModelFabric fabric(64);
  fabric.shape = [&fabric](int a, int b, int, Effort, RailResult& rail) {
    if (a == 21 || b == 21) rail.transfer.outcome = Outcome::unreachable;
    fabric.silent.insert(21);
  };
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-not-tested n20 n21 r0"));
}

TEST(Blame, AGuessedRailNeverDrains) {
  ModelFabric fabric(64, 2);
  fabric.shape = [](int, int, int, Effort, RailResult& rail) { rail.guessed = true; };
  fabric.cut([](int a, int, int rail) { return a == 21 && rail == 1; });
  const auto findings = fabric.check(20, kJob);
  ASSERT_THAT(in_brief(findings), ElementsAre("pair-suspect n21 n20 r1"));
  EXPECT_EQ(findings[0].fault, Fault::fabric);

  fabric.cut([](int, int, int rail) { return rail == 1; });
  EXPECT_THAT(found_by(fabric), ElementsAre("pair-rail-guess n20 n21 r1"));
}

TEST(Blame, ANodeAloneInItsSubnetIsAMismatchUnlessOthersAreRouted) {
  for (const bool all_routed : {false, true}) {
    ModelFabric fabric(64);
    fabric.shape = [all_routed](int a, int b, int, Effort, RailResult& rail) {
      if (all_routed || a == 21 || b == 21) rail.subnets = "x against y";
    };
    fabric.cut(all_of_node(21));
    EXPECT_THAT(found_by(fabric),
                ElementsAre(all_routed ? "pair-unreachable n21 r0" : "gid-mismatch n20 n21 r0"));
  }
}

TEST(Mismatch, FailsOnlyWhenNoRailWorks) {
  for (const int rails : {1, 2}) {
    ModelFabric fabric(64, rails);
    fabric.shape = [](int, int, int number, Effort, RailResult& rail) {
      if (number != 0) return;
      rail.transfer.outcome = Outcome::unaddressable;
      rail.mismatches.partition = "0x7fff against 0x7fff";
    };
    const auto findings = fabric.check(20, kJob);
    ASSERT_THAT(in_brief(findings), ElementsAre("pkey-mismatch n20 n21 r0"));
    EXPECT_EQ(findings[0].severity, rails == 1 ? Severity::fail : Severity::warn);
  }
}

TEST(Witnesses, AreHalfNeighboursAndHalfSpreadOverTheJob) {
  const HostList cluster = *HostList::parse("n[0-999]");
  EXPECT_THAT(judge::choose_witnesses("n120", "n121", {*HostList::parse("n[100-199]"), cluster}),
              ElementsAre("n119", "n122", "n118", "n123", "n140", "n160", "n180", "n100"));
  const auto of_small_job = judge::choose_witnesses("n20", "n21", {kJob, cluster});
  EXPECT_THAT(of_small_job, SizeIs(8));
  EXPECT_THAT(of_small_job, IsSupersetOf({"n19", "n22", "n220", "n820"}));
}

TEST(Witnesses, InASmallClusterAreEveryoneElse) {
  const HostList four = *HostList::parse("n[1-4]");
  EXPECT_THAT(judge::choose_witnesses("n4", "n1", {HostList{}, four}),
              UnorderedElementsAre("n2", "n3"));
  EXPECT_THAT(judge::choose_witnesses("n4", "n1", {four, HostList{}}),
              UnorderedElementsAre("n2", "n3"));
}

void slow_down(ModelFabric& fabric, std::function<bool(int, int)> is_slow, Speed speed) {
  fabric.shape = [is_slow = std::move(is_slow), speed](int a, int b, int, Effort,
                                                       RailResult& rail) {
    if (rail.transfer.speed && (is_slow(a, b) || is_slow(b, a))) rail.transfer.speed = speed;
  };
}

TEST(Slowness, APairNearItsLinkRateNeedsNoWitness) {
  ModelFabric fabric(64);
  EXPECT_THAT(found_by(fabric, 20, Effort::deep), IsEmpty());
  EXPECT_THAT(fabric.batches, SizeIs(1));
}

TEST(Slowness, ANodeThatIsSlowWithAllIsNamedInAWarning) {
  for (const Speed speed : {Speed{190, 3}, Speed{370, 90}}) {
    ModelFabric fabric(64);
    slow_down(
        fabric, [](int a, int) { return a == 21; }, speed);
    const auto findings = fabric.check(20, kJob, Effort::deep);
    ASSERT_THAT(in_brief(findings), ElementsAre("pair-slow n21 r0"));
    EXPECT_EQ(findings[0].fault, Fault::node);
    EXPECT_EQ(findings[0].severity, Severity::warn);
    EXPECT_EQ(findings[0].expected, "370 Gb/s, 3.0 us");
  }
}

TEST(Slowness, F20OneSlowPairIsThePaths) {
  ModelFabric fabric(64);
  slow_down(fabric, [](int a, int b) { return a == 20 && b == 21; }, {237, 3});
  EXPECT_THAT(found_by(fabric, 20, Effort::deep), ElementsAre("pair-slow n20 n21 r0"));
}

TEST(Slowness, WhenAllAreAlikeOnlyTheLinkRateJudges) {
  ModelFabric fabric(64);
  slow_down(fabric, [](int, int) { return true; }, {250, 3});
  EXPECT_THAT(found_by(fabric, 20, Effort::deep), IsEmpty());
  slow_down(fabric, [](int, int) { return true; }, {100, 3});
  EXPECT_THAT(found_by(fabric, 20, Effort::deep), Contains("pair-slow n20 n21 r0"));
}

TEST(Slowness, OneNoisyMeasurementIsForgiven) {
  ModelFabric fabric(64);
  slow_down(fabric, [&fabric](int, int) { return fabric.batches.size() == 1; }, {20, 300});
  EXPECT_THAT(found_by(fabric, 20, Effort::deep), IsEmpty());
}

}  // namespace
}  // namespace ibguard::test
