#include "fake_node.hpp"
#include "flows/check/record_node.hpp"
#include "judge/node/learn.hpp"
#include "judge/node/memory.hpp"
#include "render/profiles.hpp"

namespace ibguard::test {
namespace {

class Profile : public FakeNode {
 protected:
  Profile() { add_eight(); }
};

TEST_F(Profile, OutranksTheBaselineForItsHostsOnly) {
  check();
  never_cabled("mlx5_7");
  set("mlx5_0", "rate", "100 Gb/sec (4X EDR)");
  configure("[[nodes]]\nmatch = 'n[1-2]'\nports = 7\nmin_rate = 100");
  EXPECT_THAT(findings(), IsEmpty());
  site.node = "n3";
  EXPECT_EQ(findings().size(), 2U);
}

TEST_F(Profile, NamesThePortWhereItCanTellAndElseSaysWhatItFound) {
  configure("[[nodes]]\nports = 8");
  never_cabled("mlx5_3");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_3 down: Disabled, expected ACTIVE"));
  add({.name = "mlx5_8", .slot = 9});
  never_cabled("mlx5_8");
  EXPECT_THAT(findings(), ElementsAre("fail node: ports too few: 7 working (mlx5_3 DOWN, mlx5_8 "
                                      "DOWN), expected 8"));
}

TEST_F(Profile, SlowPortBeyondTheStatedNumberIsNotCompute) {
  add({.name = "mlx5_8", .slot = 9, .rate = "100 Gb/sec (4X EDR)"});
  configure("[[nodes]]\nports = 8\nmin_rate = 200");
  EXPECT_THAT(findings(), IsEmpty());
  EXPECT_EQ(check().ports.size(), 8U);
}

TEST_F(Profile, StorageIsGuardedButNotGivenToJobsAndIgnoredIsNeither) {
  configure("[[nodes]]\nstorage = 'mlx5_6'\nignore = '08:00.0'\nrails = { mlx5_1 = 'b' }");
  EXPECT_EQ(check().ports.size(), 6U);
  EXPECT_EQ(check().ports.at(1).rail, "b");
  take_down("mlx5_6");
  remove("mlx5_7");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_6 down")));
}

TEST_F(Profile, NamedDevices) {
  add({.name = "mlx4_0", .slot = 9, .ports = 2, .model = "mlx4"});
  never_cabled("mlx4_0", 2);
  configure("[[nodes]]\ndevices = 'mlx5_[0-7], mlx4_0'");
  EXPECT_THAT(findings(), IsEmpty());
  rename("mlx5_2", "mlx5_12");
  EXPECT_THAT(findings(),
              ElementsAre(StartsWith("fail node: mlx5_2 missing: only mlx4_0,mlx5_0,")));
}

TEST_F(Profile, ThatMatchesNoPortIsTheSitesFault) {
  configure("[[nodes]]\ncompute = 'mxl5_*'");
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail site: profile matches no port: mlx5_0")));
}

TEST_F(Profile, IpoibMattersOnlyWhereRequired) {
  for (int i = 0; i < 8; ++i) {
    set_device(fmt::format("mlx5_{}", i), fmt::format("device/net/ib{}/operstate", i),
               i == 4 ? "down" : "up");
  }
  EXPECT_THAT(findings(), IsEmpty());
  configure("[[nodes]]\nipoib = true");
  EXPECT_THAT(findings(), ElementsAre("fail node: mlx5_4 IPoIB down: ib4 down, expected up"));
}

TEST_F(Profile, SeverityIsOverriddenByCode) {
  configure("[[nodes]]\npcie = 'Gen5 x16'\n[severity]\npcie-degraded = 'warn'");
  EXPECT_THAT(findings(), testing::AllOf(testing::SizeIs(8), Each(StartsWith("warn node"))));
}

TEST_F(Profile, LearnedOnesGroupLikeNodesAndHoldThemToTheirHardware) {
  const Baseline eight = judge::baseline_of(check().snapshot);
  never_cabled("mlx5_7");
  const Baseline seven = judge::baseline_of(check().snapshot);
  const std::string toml = render::profiles_as_toml(
      judge::learn_profiles({{"n1", seven}, {"n2", eight}, {"n3", eight}}));
  EXPECT_THAT(toml,
              StartsWith("[[nodes]]\nmatch = \"n[2-3]\"\nports = 8\nmin_rate = \"200 Gb/s\"\n"));
  configure(toml);
  EXPECT_THAT(findings(), IsEmpty());
  site.node = "n2";
  EXPECT_THAT(findings(), ElementsAre(StartsWith("fail node: mlx5_7 down")));
}

TEST_F(Profile, RecordingIsJudgedAsTheNodeItself) {
  add({.name = "mlx5_8", .slot = 9, .layer = "Ethernet"});
  erase("dev/infiniband/uverbs8");
  set_slurmd_memlock("65536");
  set_device("mlx5_3", "device/current_link_width", "4");
  set_device("mlx5_3", "device/../max_link_width", "8");
  const TemporaryDirectory copy;
  ASSERT_TRUE(flows::record_node(site, root.path(), copy / "n1"));
  EXPECT_FALSE(flows::record_node(site, root.path(), copy / "n1"));

  for (const char* toml : {"", "[[nodes]]\nlink_layer = 'RoCE'"}) {
    configure(toml);
    flows::NodeCheckOptions original = options();
    original.state_dir = "";
    flows::NodeCheckOptions recorded = original;
    recorded.sysroot = copy / "n1";
    const auto expected = lines(flows::check_node(site, original));
    EXPECT_EQ(expected.size(), 2U);
    EXPECT_EQ(lines(flows::check_node(site, recorded)), expected);
  }
}

}  // namespace
}  // namespace ibguard::test
