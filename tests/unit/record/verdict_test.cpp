#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "judge/record/accounting_text.hpp"
#include "judge/record/record.hpp"
#include "shares.hpp"

namespace ibguard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Both nodes of the job did the same.
Record record_of(Usage usage, const ComputePort& port = kRxe) {
  if (usage.metering == Metering::idle) usage.metering = Metering::counted;
  std::vector shares = {share_from(1, {}, port), share_from(2, {}, port)};
  for (Share& share : shares) share.usage = usage;
  return judge::build_record(shares, in_job);
}

TEST(FabricVerdict, CountedPacketsDecide) {
  const Flow roce = to_node(2, 80 * kMiB, Carrier::soft_roce);
  EXPECT_EQ(record_of({.flows = {to_node(2, 8 * kMiB)}}).fabric, Fabric::tcp);
  EXPECT_EQ(record_of({.flows = {to_node(2, 8 * kMiB, Carrier::ipoib), to_node(2, kMiB)}}).fabric,
            Fabric::ipoib);
  EXPECT_EQ(record_of({.flows = {roce, to_node(2, 2 * kMiB)}}).fabric, Fabric::roce);
  EXPECT_EQ(record_of({.flows = {roce, to_node(2, 40 * kMiB)}}).fabric, Fabric::mixed);
  EXPECT_EQ(record_of({.flows = {to_node(2, 20'000)}}).fabric, Fabric::none);
}

TEST(FabricVerdict, TrafficToOtherHostsIsNotTheJobs) {
  const Record record = record_of({.flows = {{"192.0.2.9", "eth0", Carrier::ethernet, 900 * kMiB},
                                             to_node(2, 8 * kMiB, Carrier::soft_roce)}});
  EXPECT_EQ(record.fabric, Fabric::roce);
  EXPECT_EQ(record.bytes.outside_job, 1800 * kMiB);
  EXPECT_THAT(record.by_node[0].rails_used, ElementsAre("rxe0"));
}

TEST(FabricVerdict, HardwareRdmaIsInferredFromAnOpenDeviceAndABusyPort) {
  const Record record = record_of({.ports = {{"mlx5_0", 900 * kMiB}}, .shared_node = true}, kMlx5);
  EXPECT_EQ(record.fabric, Fabric::infiniband);
  EXPECT_TRUE(record.inferred);
  EXPECT_EQ(record.rails_used, 1);
}

TEST(FabricVerdict, ABusyPortAloneIsNeverRdma) {
  const PortUse storage{"mlx5_0", 0, 900 * kMiB};
  EXPECT_EQ(record_of({.ports = {storage}}, kMlx5).fabric, Fabric::unknown);
  EXPECT_EQ(record_of({.flows = {to_node(2, 8 * kMiB)}, .ports = {storage}}, kMlx5).fabric,
            Fabric::tcp);
}

TEST(FabricVerdict, IpoibIsNotCountedAgainAsRdma) {
  const Usage usage{.flows = {to_node(2, 900 * kMiB, Carrier::ipoib)},
                    .ports = {{"mlx5_0", 910 * kMiB}}};
  EXPECT_EQ(record_of(usage, kMlx5).fabric, Fabric::ipoib);
}

TEST(FabricVerdict, ANeighboursRdmaCannotHideTcp) {
  Usage usage{.flows = {to_node(2, 8 * kMiB)}, .ports = {{"mlx5_0", 900 * kMiB}}};
  EXPECT_EQ(record_of(usage, kMlx5).fabric, Fabric::infiniband);
  usage.shared_node = true;
  EXPECT_EQ(record_of(usage, kMlx5).fabric, Fabric::unknown);
}

TEST(FabricVerdict, SaysWhenItCouldNotMeasure) {
  const Record failed = record_of({.metering = Metering::failed, .metering_problem = "no cgroup"});
  EXPECT_EQ(failed.fabric, Fabric::unknown);
  EXPECT_THAT(failed.basis, HasSubstr("no cgroup"));
  EXPECT_THAT(record_of({.metering = Metering::sampled}).basis, HasSubstr("lower bound"));
  EXPECT_EQ(record_of({.unlisted_ip_bytes = 50 * kMiB}).fabric, Fabric::unknown);
}

TEST(BuildRecord, ADeadNodeMakesItPartial) {
  const Share talker = share_from(1, {to_node(2, 8 * kMiB)});
  const Record record = judge::build_record({&talker, 1}, in_job);
  EXPECT_EQ(record.state, RunState::partial);
  EXPECT_EQ(record.missing_nodes, "n2");
  EXPECT_EQ(record.fabric, Fabric::tcp);

  const Share quiet = share_from(1);
  EXPECT_EQ(judge::build_record({&quiet, 1}, in_job).fabric, Fabric::unknown);
}

TEST(BuildRecord, ASettingIsListedOnceAndExplainsAFallback) {
  std::vector shares = {share_from(1, {to_node(2, 8 * kMiB)}), share_from(2)};
  for (Share& share : shares) {
    share.findings = {
        {.code = "worn", .severity = Severity::warn, .node = share.node},
        {.code = "setting", .severity = Severity::warn, .fault = Fault::site, .node = share.node}};
  }
  const Record record = judge::build_record(shares, in_job);
  EXPECT_EQ(record.findings.size(), 3);
  EXPECT_EQ(record.cause, "setting");
}

RC_GTEST_PROP(FabricVerdict, WithoutItsOwnRdmaAJobIsNeverCalledRdma,
              (std::uint32_t tcp, std::uint32_t ipoib, std::uint32_t others, bool shared)) {
  const Fabric fabric = record_of({.flows = {to_node(2, tcp), to_node(2, ipoib, Carrier::ipoib)},
                                   .ports = {{"mlx5_0", 0, others}},
                                   .shared_node = shared},
                                  kMlx5)
                            .fabric;
  RC_ASSERT(is_fallback(fabric) || fabric == Fabric::none || fabric == Fabric::unknown);
}

TEST(AccountingText, ReplacesOnlyOurOwn) {
  EXPECT_EQ(judge::accounting_text("", Fabric::tcp), "ibguard:tcp");
  EXPECT_EQ(judge::accounting_text("ibguard:none", Fabric::roce), "ibguard:roce");
  EXPECT_EQ(judge::accounting_text("js1:abc ibguard:none", Fabric::tcp), "js1:abc ibguard:tcp");
  EXPECT_EQ(judge::accounting_text("ibguard:mine", Fabric::tcp), "ibguard:mine ibguard:tcp");
  for (const char* fragile : {"Upper", "it's", "{\"a\":1}", "a\\", "two\nlines", "caf\xc3\xa9"}) {
    EXPECT_EQ(judge::accounting_text(fragile, Fabric::tcp), std::nullopt) << fragile;
  }
}

RC_GTEST_PROP(AccountingText, KeepsForeignTextAndIsStable, (const std::string& theirs)) {
  if (const auto text = judge::accounting_text(theirs, Fabric::tcp)) {
    RC_ASSERT(text->starts_with(theirs));
    RC_ASSERT(text->find_first_of("\"'\\") == std::string::npos);
    RC_ASSERT(judge::accounting_text(*text, Fabric::tcp) == text);
  }
}

}  // namespace
}  // namespace ibguard::test
