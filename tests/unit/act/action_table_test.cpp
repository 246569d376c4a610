#include "judge/act/action_table.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "judge/act/drain_cap.hpp"
#include "judge/act/requirement.hpp"
#include "model/findings_guard.hpp"
#include "model/findings_node.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Finding on_node(const FindingKind& kind, const std::string& node, const std::string& peer = "") {
  Finding finding = make_finding(kind, "mlx5_4", "Polling", "ACTIVE");
  finding.node = node;
  finding.peer = peer;
  return finding;
}

TEST(ActionTable, FollowsTheManualRowByRow) {
  using enum JobAction;
  // An ordinary job that can and cannot be requeued, then a --require-ib job likewise.
  const auto row = [](Obstacle obstacle) {
    return std::vector{job_action(obstacle, false, true), job_action(obstacle, false, false),
                       job_action(obstacle, true, true), job_action(obstacle, true, false)};
  };
  EXPECT_THAT(row(Obstacle::drained_node), ElementsAre(requeue, run, requeue, cancel));
  EXPECT_THAT(row(Obstacle::fault), ElementsAre(run, run, requeue, cancel));
  EXPECT_THAT(row(Obstacle::no_rdma), ElementsAre(run, run, requeue, cancel));
  EXPECT_THAT(row(Obstacle::site_limit), ElementsAre(run, run, run, run));
}

TEST(ActionTable, AFaultyNodeThatStaysInServiceCountsAsTheFabric) {
  EXPECT_EQ(obstacle_of(on_node(findings::kPortDown, "n1"), true), Obstacle::drained_node);
  EXPECT_EQ(obstacle_of(on_node(findings::kPortDown, "n1"), false), Obstacle::fault);
  EXPECT_EQ(obstacle_of(on_node(findings::kPairPath, "n1", "n2"), true), Obstacle::fault);
  EXPECT_EQ(obstacle_of(on_node(findings::kRequirementUnmet, "n1"), false), Obstacle::no_rdma);
}

TEST(ActionTable, AMoveKeepsTheEndThatTheOwnerAskedFor) {
  const Finding path = on_node(findings::kPairPath, "n1", "n2");
  EXPECT_THAT(side_to_avoid(path, {}), ElementsAre("n2"));
  EXPECT_THAT(side_to_avoid(path, *HostList::parse("n2")), ElementsAre("n1"));
  EXPECT_THAT(side_to_avoid(on_node(findings::kPairUnreachable, "n1", "n2"), {}),
              ElementsAre("n1"));
}

TEST(ActionTable, InASplitFabricAMoveGivesUpTheSmallerSide) {
  const Finding path = on_node(findings::kPairPath, "n1", "n2");
  const std::array reached = {std::set<std::string>{"n3"}, std::set<std::string>{"n4", "n5"}};
  EXPECT_THAT(side_to_avoid(path, {}, reached), ElementsAre("n1", "n3"));
  EXPECT_THAT(side_to_avoid(path, *HostList::parse("n3"), reached), ElementsAre("n2", "n4", "n5"));
}

TEST(ActionTable, SomewhereToGoMeansEnoughOpenNodesInOnePartition) {
  const std::vector<ClusterNode> nodes = {
      {.name = "n1", .partitions = {"a"}},
      {.name = "n2", .partitions = {"a"}},
      {.name = "n3", .partitions = {"a"}, .out_of_service = true},
      {.name = "n4", .partitions = {"b"}}};
  QueuedJob job{.node_count = 2, .partitions = {"a", "b"}};
  EXPECT_TRUE(has_somewhere_to_go(job, {"n4"}, nodes));
  EXPECT_FALSE(has_somewhere_to_go(job, {"n1"}, nodes));
  job.required = *HostList::parse("n4");
  EXPECT_FALSE(has_somewhere_to_go(job, {"n4"}, nodes));
}

TEST(DrainReason, StartsWithThePortAndTheFault) {
  EXPECT_EQ(drain_reason(on_node(findings::kPortDown, "n1")),
            "ibguard: mlx5_4 down: Polling, expected ACTIVE");
}

RC_GTEST_PROP(DrainReason, IsOneShortLineWhateverWasFound, (const std::string& found)) {
  const std::string reason = drain_reason(make_finding(findings::kPortDown, "mlx5_0", found));
  RC_ASSERT(is_our_reason(reason));
  RC_ASSERT(reason.size() < 256U);
  RC_ASSERT(reason.find_first_of(std::string("\n\r\"\0", 4)) == std::string::npos);
}

TEST(DrainCap, IsATenthButAtLeastTwo) {
  EXPECT_EQ(drain_cap(4, 10), 2);
  EXPECT_EQ(drain_cap(4096, 10), 409);
  EXPECT_TRUE(may_drain(1, 4, 10));
  EXPECT_FALSE(may_drain(2, 4, 10));
}

TEST(DrainCap, HalfIsNotMost) {
  EXPECT_FALSE(is_shared_fault(0, 0));
  EXPECT_FALSE(is_shared_fault(1, 3));
  EXPECT_TRUE(is_shared_fault(2, 3));
  EXPECT_TRUE(is_shared_fault(1, 1));
}

TEST(Requirement, NeedsOnePortOfAnAllowedFabricAndRate) {
  const std::vector<ComputePort> ports = {{.fabric = RdmaFabric::roce, .rate_gbps = 100}};
  Config config;
  EXPECT_FALSE(check_requirement({}, {}, config));
  EXPECT_FALSE(check_requirement(ports, {.require_ib = true, .min_rate_gbps = 100}, config));
  EXPECT_EQ(check_requirement(ports, {.require_ib = true, .min_rate_gbps = 200}, config)->found,
            "roce at 100 Gb/s");
  config.require_ib_fabrics = {RdmaFabric::infiniband};
  EXPECT_EQ(check_requirement(ports, {.require_ib = true}, config)->expected, "infiniband");
}

TEST(Notices, AnOrdinaryJobHearsOnlyOfFailuresAndAnObservedJobOfNothing) {
  RunNote note{
      .findings = {on_node(findings::kUnchecked, "n1"), on_node(findings::kPortDown, "n1")}};
  EXPECT_THAT(notices_for(note), ElementsAre(HasSubstr("n1 mlx5_4 down")));
  note.options.require_ib = true;
  EXPECT_EQ(notices_for(note).size(), 2);
  note.mode = Mode::observe;
  EXPECT_TRUE(notices_for(note).empty());
}

TEST(Patrol, ANodeReturnsOnlyAfterSustainedPasses) {
  const Config::Patrol rule{.passes = 3, .sustained_for = 600s};
  const PatrolReport pass{.node = "n1"};
  Drain drain{.node = "n1", .findings = {on_node(findings::kPortDown, "n1")}};
  EXPECT_FALSE(count_patrol(drain, pass, 0, rule));
  EXPECT_FALSE(count_patrol(drain, {.findings = {on_node(findings::kUnchecked, "n1")}}, 300, rule));
  for (const UnixTime time : {600, 601, 602}) EXPECT_FALSE(count_patrol(drain, pass, time, rule));
  EXPECT_TRUE(count_patrol(drain, pass, 1200, rule));
  drain.waits_for_admin = true;
  EXPECT_FALSE(count_patrol(drain, pass, 1500, rule));
}

TEST(Patrol, ANodeDrainedByAPairCheckMustPassOne) {
  const Config::Patrol rule{.passes = 1, .sustained_for = 0s};
  Drain drain{.node = "n1", .findings = {on_node(findings::kPairSlow, "n1")}};
  EXPECT_FALSE(count_patrol(drain, {.depth = CheckDepth::deep}, 0, rule));
  EXPECT_FALSE(count_patrol(drain, {.partner = "n2"}, 0, rule));
  EXPECT_FALSE(count_patrol(
      drain, {.partner = "n2", .depth = CheckDepth::deep, .findings = drain.findings}, 0, rule));
  EXPECT_TRUE(count_patrol(drain, {.partner = "n2", .depth = CheckDepth::deep}, 0, rule));
}

}  // namespace
}  // namespace ibguard::judge
