#include "judge/mpi/repair.hpp"

#include <rapidcheck/gtest.h>

#include "snapshots.hpp"

namespace ibguard::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

const ProbeReport kOnUcxRdma{ProbeEnd::initialised,  "", "", true, "ucx", false,
                             {{"rc_verbs/mlx5_0:1"}}};
const ProbeReport kOnOb1{.end = ProbeEnd::initialised, .pml = "ob1"};
const Environment kUcxWithoutTcp = {{"OMPI_MCA_pml", "ucx"}, {"UCX_TLS", "^tcp"}};

Environment changes_for(const MpiSnapshot& job, judge::Library library = judge::Library::known) {
  return judge::plan_repair(job, library).changes;
}

judge::Probes always(const ProbeReport& report,
                     const std::optional<std::string>& verbs_fault = {}) {
  return {[report](const Environment&) { return report; }, [verbs_fault] { return verbs_fault; }};
}

TEST(Repair, F41ForcesOnePmlOnEveryRankAndForbidsTcp) {
  EXPECT_EQ(changes_for(Job::debian()), kUcxWithoutTcp);
  EXPECT_EQ(changes_for(Job::open_mpi5()), kUcxWithoutTcp);
  EXPECT_EQ(changes_for(Job::mpich()), (Environment{{"UCX_TLS", "^tcp"}}));
  EXPECT_THAT(changes_for(Job::debian().on(kOmniPath)), IsEmpty());
}

TEST(Repair, KeepsTheRestOfASitesChoice) {
  EXPECT_EQ(changes_for(Job::mpich().site("UCX_TLS", "rc,tcp,sm"))["UCX_TLS"], "rc,sm");
  EXPECT_EQ(changes_for(Job::mpich().site("UCX_TLS", "^dc"))["UCX_TLS"], "^dc,tcp");
  EXPECT_EQ(changes_for(Job::open_mpi4().without("pml_ucx").site("btl", "^ofi")),
            (Environment{{"OMPI_MCA_btl", "^ofi,tcp"}, {"OMPI_MCA_btl_openib_allow_ib", "1"}}));
}

TEST(Repair, ForAPresumedLibraryForcesNoComponent) {
  EXPECT_EQ(changes_for(Job::debian().on(kSoftRoce), judge::Library::presumed),
            (Environment{
                {"OMPI_MCA_pml", ""}, {"OMPI_MCA_pml_ucx_devices", "any"}, {"UCX_TLS", "^tcp"}}));
}

TEST(Repair, ReportsWhatTheUserOrALockedFileChose) {
  for (const Job& job : {Job::debian().user("pml", "ob1"), Job::debian().user("btl", "tcp,self"),
                         Job::debian().user("UCX_TLS", "tcp"),
                         Job::open_mpi4().set("pml", "ob1", Origin::locked_file)}) {
    const auto assessment = judge::assess_with_repair(job, always(kOnOb1));
    EXPECT_THAT(assessment.changes, IsEmpty());
    EXPECT_EQ(assessment.transport, Transport::tcp);
    ASSERT_EQ(assessment.findings.size(), 1U) << outcome(assessment);
    EXPECT_THAT(assessment.findings[0].found, testing::Not(HasSubstr("^ucx")));
  }
  EXPECT_EQ(changes_for(Job::debian().user("btl", "^openib")), kUcxWithoutTcp);
}

TEST(Repair, SaysWhatItOverrode) {
  EXPECT_EQ(judge::describe_repair(Job::debian(), kUcxWithoutTcp).found,
            "OMPI_MCA_pml=ucx (over pml = ^ucx in site.conf:7), UCX_TLS=^tcp");
}

RC_GTEST_PROP(Repair, ReachesRdmaOrNamesABlockerAndNeverOverridesTheUser, ()) {
  const std::map<std::string, std::vector<std::string>> choices = {
      {"pml", {"ucx", "^ucx", "ob1", "^cm", "yalla", "cm"}},
      {"btl", {"tcp,self", "openib,self", "^openib", "self", "mx"}},
      {"pml_ucx_tls", {"any", "dc_mlx5", "tcp"}},
      {"pml_ucx_devices", {"any", "bnxt*"}},
      {"UCX_TLS", {"tcp", "all", "rc,tcp", "^ib", "sm"}},
      {"UCX_NET_DEVICES", {"eth0", "all", "mlx5_0:1"}}};
  Job job = (*rc::gen::arbitrary<bool>() ? Job::open_mpi4() : Job::open_mpi5())
                .on(*rc::gen::element(kMellanox, kSoftRoce));
  for (const auto& [name, values] : choices) {
    if (*rc::gen::arbitrary<bool>()) continue;
    const auto origin = *rc::gen::element(Origin::site_file, Origin::site_file, Origin::user_file);
    job = job.set(name, *rc::gen::elementOf(values), origin);
  }
  const judge::RepairPlan plan = judge::plan_repair(job, judge::Library::known);
  for (const auto& change : plan.changes) {
    if (const Setting* was = job.find(change.first)) RC_ASSERT(!was->is_users());
  }
  RC_ASSERT(!plan.blockers.empty() || by_settings(judge::repaired(job, plan.changes)) == "rdma");
}

TEST(Probe, DecidesAgainstTheSettings) {
  EXPECT_EQ(outcome(judge::assess_by_probe(Job::debian(), always(kOnUcxRdma))), "rdma");
  EXPECT_EQ(outcome(judge::assess_by_probe(Job::open_mpi4(), always(kOnOb1))),
            "tcp mpi-no-rdma(Open MPI 4.1.4)");
}

TEST(Probe, AnAdapterThatAnotherComponentHoldsIsNotUcxs) {
  ProbeReport report = kOnUcxRdma;
  report.ucx_resources = {{"self/memory0", "tcp/eth0"}};
  EXPECT_EQ(judge::assess_by_probe(Job::open_mpi5(), always(report)).transport, Transport::tcp);
}

TEST(Probe, NamesVerbsThatFindNoAdapter) {
  const auto probes = always({.end = ProbeEnd::refused}, "it lists no device");
  EXPECT_EQ(outcome(judge::assess_with_repair(Job::debian(), probes)),
            "none mpi-verbs-unusable(libibverbs)");
}

TEST(Probe, F29F37NamesAStalePlugin) {
  ProbeReport report = kOnOb1;
  report.stale_plugin = "unable to open mca_pml_ucx: undefined symbol";
  EXPECT_EQ(outcome(judge::assess_by_probe(Job::open_mpi4(), always(report))),
            "tcp mpi-stale-plugin(a component)");
}

TEST(Probe, WithoutAnAnswerTheRepairedStepIsUnchecked) {
  for (const ProbeEnd end : {ProbeEnd::lost, ProbeEnd::refused}) {
    const auto assessment = judge::assess_with_repair(Job::debian(), always({.end = end}));
    EXPECT_EQ(outcome(assessment), "unknown mpi-unchecked(solver)");
    EXPECT_EQ(assessment.changes, kUcxWithoutTcp);
  }
}

TEST(Probe, AWorkingTransportThatWeCannotForeseeIsLeftAlone) {
  Job job = Job::open_mpi5().site("pml", "cm");
  job.library->components.insert("mtl_ofi");
  const auto assessment = judge::assess_with_repair(
      job, always({.end = ProbeEnd::initialised, .holds_adapter = true, .pml = "cm"}));
  EXPECT_EQ(outcome(assessment), "rdma");
  EXPECT_THAT(assessment.changes, IsEmpty());
}

}  // namespace
}  // namespace ibguard::test
