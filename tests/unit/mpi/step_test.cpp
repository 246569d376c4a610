#include "flows/preflight/claims.hpp"
#include "flows/preflight/step_answer.hpp"
#include "installed.hpp"
#include "snapshots.hpp"

namespace ibguard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Step : public testing::Test {
 protected:
  Step() {
    site_file = prefix.write("etc/openmpi-mca-params.conf", "pml = ^ucx\n");
    request.job = {.node = "n1", .node_count = 2, .ports = {kMellanox}};
    request.nodes = request.tasks = 2;
    request.command = {"solver"};
    request.environment = prefix.environment({{"SLURM_MPI_TYPE", "pmix"}});
  }
  flows::StepAnswer answer(const Result<bool>& claimed = true) const {
    return flows::answer_for(request, flows::check_step(request, config, Deadline::in(60s)), config,
                             [&claimed](const std::string&) { return claimed; });
  }
  static std::vector<std::string> lines(const flows::StepAnswer& answer) {
    return answer.messages.empty() ? std::vector<std::string>{} : answer.messages.begin()->second;
  }

  InstalledOpenMpi prefix;
  std::string site_file;
  flows::StepRequest request;
  Config config;
};

TEST_F(Step, WarnsOnceInThreeLinesAndChangesNothing) {
  const flows::StepAnswer first = answer();
  EXPECT_THAT(lines(first),
              ElementsAre("solver (Open MPI 5.0.8) will use TCP on n1: pml leaves RDMA out",
                          "found: pml = ^ucx in " + site_file + ":1",
                          "fix: export OMPI_MCA_pml=ucx, or submit with --require-ib"));
  EXPECT_TRUE(!first.stop && first.set.empty());
  EXPECT_THAT(answer(false).messages, IsEmpty());
  EXPECT_THAT(answer(fail("no daemon")).messages, testing::SizeIs(1));
  request.first_node = false;
  EXPECT_THAT(answer(fail("no daemon")).messages, IsEmpty());
  request.journal = first.news;
  EXPECT_THAT(answer().messages, IsEmpty());
}

TEST_F(Step, IsSilentOnOneNodeWithoutPortsAndWhereTheSiteSaysSo) {
  config.severity["mpi-rdma-excluded"] = Severity::note;
  EXPECT_THAT(answer().messages, IsEmpty());
  config = {};
  request.nodes = 1;
  EXPECT_THAT(answer().messages, IsEmpty());
  request.nodes = 2;
  request.job.ports.clear();
  EXPECT_THAT(answer().messages, IsEmpty());
}

TEST_F(Step, F46WithoutAPluginsNameThereIsNoPlugin) {
  request.environment.erase("SLURM_MPI_TYPE");
  EXPECT_THAT(lines(answer()).at(0), HasSubstr("--mpi=none cannot start"));
}

TEST_F(Step, ObservingOnlyRecords) {
  request.job.mode = Mode::observe;
  request.options.require_ib = true;
  const flows::StepAnswer observed = answer();
  EXPECT_TRUE(!observed.stop && observed.set.empty() && observed.messages.empty());
  EXPECT_EQ(observed.news.notes.at(0).findings.at(0).code, "mpi-rdma-excluded");
}

TEST_F(Step, AnInnerSrunsRequirementIsJudgedHere) {
  request.options = {.require_ib = true, .min_rate_gbps = 400};
  EXPECT_TRUE(answer().stop);
  EXPECT_THAT(lines(answer()).at(1), HasSubstr("infiniband at 200 Gb/s"));
}

TEST_F(Step, TheBatchRepairIsForMpirunAlone) {
  prefix.script("bin/mpirun", "");
  prefix.write("bin/ompi_info", "");
  request.options = request.job.options = {.require_ib = true};
  request.batch = true;
  request.command = {prefix.script("bin/job.sh", "#!/bin/sh\nmpirun solver\n")};
  for (const auto& [name, value] : answer().set) request.environment[name] = value;
  ASSERT_EQ(request.environment["UCX_TLS"], "^tcp");

  request.batch = false;
  EXPECT_THAT(answer().unset, UnorderedElementsAre("OMPI_MCA_pml", "UCX_TLS", "IBGUARD_REPAIR"));
  EXPECT_THAT(lines(answer()), ElementsAre(HasSubstr("job.sh is unchecked")));
  EXPECT_TRUE(!answer().stop && answer().set.empty());
  request.environment["UCX_TLS"] = "rc";
  EXPECT_THAT(answer().unset, UnorderedElementsAre("OMPI_MCA_pml", "IBGUARD_REPAIR"));
}

TEST_F(Step, ABrokenConfigLeavesItUnchecked) {
  request.options.require_ib = true;
  const auto unchecked = flows::run_preflight(request, {.config_error = Error{"line 3: bad key"}});
  EXPECT_TRUE(!unchecked.stop && unchecked.set.empty());
  EXPECT_THAT(lines(unchecked), ElementsAre(HasSubstr("line 3: bad key")));
}

TEST(Journal, KeepsEachThingOnceAndStaysSmall) {
  const TemporaryDirectory folder;
  const std::string path = folder.write("journal", "{\"said\":[\"cut sh");
  const auto file = flows::JournalFile::open(path);
  ASSERT_TRUE(file);
  const flows::Journal news{.notes = {{"solver", "MPICH"}}, .said = {"a"}};
  EXPECT_THAT(file->add(news).value(), ElementsAre("a"));
  EXPECT_THAT(file->add(news).value(), IsEmpty());
  EXPECT_EQ(file->read().notes, news.notes);
  for (int i = 0; i < 40; ++i)
    ASSERT_TRUE(file->add({.said = {std::to_string(i) + std::string(4000, 'x')}}));
  EXPECT_LE(std::filesystem::file_size(path), 64U << 10);
}

TEST(Claims, GoToEachUsersFirstAsker) {
  wire::Routes routes;
  flows::add_claim_routes(routes);
  const auto claim = [&routes](uid_t user, const char* key) {
    std::any session;
    wire::Request request{key, user, false, session};
    bool won = false;
    routes.begin()->second.handle(request,
                                  [&won](const Result<Json>& reply) { won = reply.value(); });
    return won;
  };
  EXPECT_TRUE(claim(1, "a"));
  EXPECT_FALSE(claim(1, "a"));
  EXPECT_TRUE(claim(2, "a"));
  EXPECT_TRUE(claim(1, "b"));
}

}  // namespace
}  // namespace ibguard::test
