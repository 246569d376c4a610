#include "judge/pair/survey.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "model_fabric.hpp"

namespace ibguard::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

judge::PairSurvey survey(ModelFabric& fabric, const std::string& hosts,
                         Effort effort = Effort::quick) {
  return judge::survey_pairs(*HostList::parse(hosts), fabric.nodes, effort, fabric.tester());
}

RC_GTEST_PROP(Schedule, RoundsAreDisjointAndLinkAllNodes, ()) {
  const auto count = *rc::gen::inRange<size_t>(2, 70);
  std::set<std::array<size_t, 2>> pairs;
  for (const judge::Round& round : judge::schedule_rounds(count)) {
    std::set<size_t> busy;
    for (const auto& [a, b] : round) {
      RC_ASSERT(a < count && b < count && busy.insert(a).second && busy.insert(b).second);
      RC_ASSERT(pairs.insert({a, b}).second && pairs.insert({b, a}).second);
    }
  }
  std::set<size_t> linked{0};
  for (size_t pass = 0; pass < count; ++pass) {
    for (const auto& [a, b] : pairs) {
      if (linked.contains(a)) linked.insert(b);
    }
  }
  RC_ASSERT(linked.size() == count);
  if (count <= 8) RC_ASSERT(pairs.size() == count * (count - 1));
}

TEST(Survey, NamesABadNodeOnceAndExcludesOnlyIt) {
  ModelFabric fabric(40);
  fabric.cut([](int a, int, int) { return a == 7; });
  const auto result = survey(fabric, "n[0-39]");
  EXPECT_THAT(in_brief(result.findings), ElementsAre("pair-unreachable n7 r0"));
  EXPECT_THAT(judge::nodes_to_exclude(result), ElementsAre("n7"));
}

TEST(Survey, ExcludesTheSmallerSideOfASplit) {
  ModelFabric fabric(6);
  fabric.cut([](int a, int b, int) { return a >= 4 && b < 4; });
  EXPECT_THAT(judge::nodes_to_exclude(survey(fabric, "n[0-5]")), ElementsAre("n4", "n5"));
}

TEST(Survey, WaitsForASilentNodeOnceAndStillTestsItsPartner) {
  ModelFabric fabric(4);
  fabric.silent = {1};
  const auto result = survey(fabric, "n[0-1]");
  EXPECT_THAT(in_brief(result.findings), ElementsAre("pair-not-tested n1 "));
  EXPECT_THAT(fabric.batches, SizeIs(2));
  EXPECT_THAT(judge::nodes_to_exclude(result), IsEmpty());
}

TEST(Survey, ALoneNodeIsTestedWithANeighbourElseItself) {
  ModelFabric cluster(4);
  cluster.cut([](int a, int, int) { return a == 2; });
  EXPECT_THAT(in_brief(survey(cluster, "n2,n2").findings), ElementsAre("pair-unreachable n2 r0"));
  ModelFabric alone(1);
  const auto result = survey(alone, "n0");
  EXPECT_THAT(in_brief(result.findings), ElementsAre("pair-not-tested n0 "));
  EXPECT_TRUE(result.tests.at(0).any_passed());
}

TEST(Survey, DeepComparesWithTheOtherPairs) {
  ModelFabric fabric(16);
  fabric.shape = [](int a, int b, int, Effort, RailResult& rail) {
    rail.link_gbps = 0;
    if (rail.transfer.speed) rail.transfer.speed = {a == 3 || b == 3 ? 0.01 : 0.2, 900};
  };
  EXPECT_THAT(in_brief(survey(fabric, "n[0-15]", Effort::deep).findings),
              ElementsAre("pair-slow n3 r0"));
}

}  // namespace
}  // namespace ibguard::test
