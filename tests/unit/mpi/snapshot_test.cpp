#include "mpi/snapshot.hpp"

#include <filesystem>

#include "installed.hpp"
#include "mpi/command_line.hpp"
#include "mpi/probe.hpp"
#include "mpi/scratch_folder.hpp"
#include "snapshots.hpp"

namespace ibguard::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Snapshot : public testing::Test {
 protected:
  MpiSnapshot read(const Environment& more = {},
                   const std::vector<std::string>& command = {"solver"}) const {
    return mpi::read_snapshot(command, prefix.environment(more), {kMellanox}).snapshot;
  }
  std::string value(const std::string& variable, const Environment& more = {}) const {
    const MpiSnapshot snapshot = read(more);
    return snapshot.find(variable) != nullptr ? snapshot.find(variable)->value : "unset";
  }
  InstalledOpenMpi prefix;
};

TEST_F(Snapshot, FindsTheProgramsOwnLibraryAndItsBuiltInComponents) {
  const MpiSnapshot snapshot = read();
  ASSERT_TRUE(snapshot.library && snapshot.ucx);
  EXPECT_EQ(snapshot.library->name, "Open MPI 5.0.8");
  EXPECT_THAT(snapshot.library->components, Contains("pml_ucx"));
  EXPECT_TRUE(snapshot.ucx->has_verbs && snapshot.ucx->is_recent);

  const InstalledOpenMpi other;
  EXPECT_EQ(read({{"LD_LIBRARY_PATH", other / "lib"}}).library->path, other / "lib/libmpi.so.40");
  std::filesystem::remove(prefix / "lib/ucx/libuct_ib.so.0");
  EXPECT_FALSE(read().ucx->has_verbs);
}

TEST_F(Snapshot, OpenMpisSourcesRankAsInOpenMpi) {
  const std::string btl = "OMPI_MCA_btl";
  const std::string site =
      prefix.write("etc/openmpi-mca-params.conf", "btl = first\n\nopal_btl = site\n");
  EXPECT_EQ(describe(*read().find(btl)), "opal_btl = site in " + site + ":3");
  prefix.write("home/.openmpi/mca-params.conf", "btl = user\n");
  EXPECT_EQ(value(btl), "user");
  EXPECT_EQ(value(btl, {{btl, "variable"}}), "variable");
  EXPECT_EQ(value(btl, {{btl, ""}}), "unset");
  EXPECT_EQ(value(btl, {{"OMPI_MCA_mca_base_param_files", "none"}}), "unset");
  const std::string files = prefix.write("a", "btl = a\n") + "," + prefix.write("b", "btl = b\n");
  EXPECT_EQ(value(btl, {{"OMPI_MCA_mca_base_param_files", files}}), "a");
  prefix.write("etc/openmpi-mca-params-override.conf", "btl = early\nbtl = locked\n");
  EXPECT_EQ(value(btl, {{btl, "variable"}}), "locked");
}

TEST_F(Snapshot, UcxsSourcesRankAsInUcx) {
  prefix.write("etc/ucx/ucx.conf", "UCX_TLS=site\n[Grace]\nCPU model=Grace\nUCX_PRICE=1\n");
  EXPECT_EQ(value("UCX_TLS"), "site");
  EXPECT_EQ(value("UCX_PRICE"), "unset");
  prefix.write("home/ucx.conf", "UCX_TLS=home\n");
  EXPECT_EQ(value("UCX_TLS"), "home");
  prefix.write("chosen/ucx.conf", "UCX_TLS=chosen\n");
  EXPECT_EQ(value("UCX_TLS", {{"UCX_CONFIG_DIR", prefix / "chosen"}}), "chosen");
}

TEST_F(Snapshot, AFileThatIsTooLargeOrAPipeLeavesItUnjudged) {
  prefix.write("etc/openmpi-mca-params.conf", "pml = ob1\n");
  const std::string file = prefix.write("home/.openmpi/mca-params.conf", std::string(2 << 20, '#'));
  EXPECT_EQ(by_settings(read()), "unknown mpi-unchecked(solver)");
  std::filesystem::remove(file);
  ASSERT_EQ(::mkfifo(file.c_str(), 0600), 0);
  EXPECT_TRUE(read().library);
}

TEST_F(Snapshot, SeesThroughWrappersAndMpirunButNotScripts) {
  EXPECT_EQ(by_settings(read({}, {"env", "UCX_TLS=tcp", "nice", "-n", "5", "solver"})),
            "tcp mpi-rdma-excluded(UCX_TLS)");
  prefix.script("bin/mpirun", "");
  prefix.script("bin/node", "");
  EXPECT_TRUE(read({}, {"mpirun", "--map-by", "node", "solver"}).library);
  const MpiSnapshot snapshot =
      read({{"OMPI_MCA_pml", "ucx"}}, {"mpirun", "-n", "2", "--mca", "pml", "ob1", "-x",
                                       "UCX_TLS=rc", "solver", "-x", "UCX_TLS=tcp"});
  EXPECT_EQ(describe(*snapshot.find_mca("pml")), "OMPI_MCA_pml=ob1 on the command line");
  EXPECT_EQ(snapshot.find("UCX_TLS")->value, "rc");

  prefix.script("bin/run.sh", "#!/bin/sh\nexec \"$@\"\n");
  prefix.script("bin/cut-short", "\177ELF\2\1\1");
  for (const char* opaque : {"run.sh", "cut-short", "bash", "missing"}) {
    EXPECT_FALSE(read({}, {opaque, "solver"}).library) << opaque;
  }
}

TEST_F(Snapshot, PythonIsJudgedOnlyByNcclsSettings) {
  prefix.script("bin/torchrun", "#!/opt/env/bin/python3\n");
  const Environment disabled = {{"NCCL_IB_DISABLE", "1"}};
  EXPECT_EQ(by_settings(read(disabled, {"torchrun"})), "tcp mpi-rdma-excluded(NCCL_IB_DISABLE)");
  EXPECT_EQ(by_settings(read(disabled, {"true"})), "unknown mpi-unchecked(true)");
}

TEST(SystemLibraries, AreFoundThroughTheirMpirun) {
  const auto library_of = [](const std::string& mpirun) {
    return mpi::read_snapshot({mpirun}, {{"PATH", "/usr/bin"}}, {})
        .snapshot.library.value_or(MpiLibrary{});
  };
  EXPECT_THAT(library_of("mpirun.openmpi").components, Contains("pml_ucx"));
  EXPECT_EQ(library_of("mpirun.mpich").device, "ch4:ucx");
}

TEST(BatchScript, NamesItsMpirunUnlessItStartsAContainer) {
  EXPECT_EQ(mpi::mpirun_in_script("#!/bin/sh\n# mpiexec\ncd x;/opt/bin/mpirun a\n"),
            "/opt/bin/mpirun");
  EXPECT_EQ(mpi::mpirun_in_script("srun a\n"), std::nullopt);
  EXPECT_EQ(mpi::mpirun_in_script("mpirun apptainer exec a.sif a\n"), std::nullopt);
}

ProbeReport probe(const std::string& init_body, Duration time = 60s) {
  const InstalledOpenMpi prefix(init_body);
  const auto program =
      std::filesystem::canonical("/proc/self/exe").parent_path() / "../bin/ibguard-mpi-probe";
  return mpi::Prober(program, {{"PMIX_RANK", "0"}, {"KEPT", "1"}})
      .initialise({.path = prefix / "lib/libmpi.so.40"}, {{"REPAIRED", "1"}}, Deadline::in(time));
}

TEST(Prober, GivesTheLibraryTheJobsEnvironmentButNotItsRank) {
  const ProbeReport report =
      probe(R"(if (getenv("PMIX_RANK") || !getenv("KEPT") || !getenv("REPAIRED")) exit(3);)");
  EXPECT_EQ(report.end, ProbeEnd::initialised) << report.detail;
  EXPECT_FALSE(report.holds_adapter);
}

TEST(ScratchFolder, RemovesAnAbandonedOneButNoneInUse) {
  const TemporaryDirectory tmp;
  tmp.write("ibguard-probe-killed/session/file", "");
  const mpi::ScratchFolder in_use(tmp.path());
  const auto passing = [&tmp] { return mpi::ScratchFolder(tmp.path()).variables().at("TMPDIR"); };
  EXPECT_NE(passing(), in_use.variables().at("TMPDIR"));
  EXPECT_THAT(os::glob_beside(tmp / "any", "*"),
              testing::ElementsAre(in_use.variables().at("TMPDIR")));
}

TEST(Prober, TellsARefusalFromACrashAndAHang) {
  EXPECT_EQ(probe("exit(1);").end, ProbeEnd::refused);
  EXPECT_THAT(probe("abort();").detail, HasSubstr("signal 6"));
  EXPECT_THAT(probe("pause();", 200ms).detail, HasSubstr("timed out"));
}

}  // namespace
}  // namespace ibguard::test
