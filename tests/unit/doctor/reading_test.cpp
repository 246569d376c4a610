#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <filesystem>

#include "flows/doctor/host_wiring.hpp"
#include "slurm/plugstack.hpp"
#include "slurm/settings.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard {
namespace {

namespace fs = std::filesystem;

TEST(SlurmSettings, ReadsTheSpellingOfSlurm22) {
  const SlurmSettings settings = slurm::parse_settings(
      "Configuration data as of 2027-01-02T10:00:00\n"
      "AccountingStorageType   = accounting_storage/none\n"
      "Epilog                  = (null)\n"
      "Prolog                  = /etc/slurm/prolog.d/*\n"
      "PrologEpilogTimeout     = 65534\n"
      "PrologFlags             = (null)\n"
      "SlurmUser               = slurm(64030)\n"
      "SLURM_VERSION           = 22.05.8\n");
  EXPECT_EQ(format_release(settings.release), "22.05");
  EXPECT_EQ(settings.slurm_user, "slurm");
  EXPECT_THAT(settings.prologs, testing::ElementsAre("/etc/slurm/prolog.d/*"));
  EXPECT_TRUE(settings.epilogs.empty() && settings.prolog_flags.empty());
  EXPECT_FALSE(settings.accounting || settings.prolog_timeout || settings.configless);
}

TEST(SlurmSettings, ReadsTheSpellingOfSlurm26) {
  const SlurmSettings settings = slurm::parse_settings(
      "AccountingStorageType   = accounting_storage/slurmdbd\n"
      "EpilogTimeout           = 65534\n"
      "JobRequeue              = 0\n"
      "Prolog[0]               = /a\n"
      "Prolog[1]               = /b\n"
      "PrologSlurmctld[0]      = /c\n"
      "PrologTimeout           = 10\n"
      "SlurmctldParameters     = x=1,Enable_Configless\n");
  EXPECT_THAT(settings.prologs, testing::ElementsAre("/a", "/b"));
  EXPECT_EQ(settings.prolog_timeout, 10s);
  EXPECT_FALSE(settings.epilog_timeout || settings.requeues);
  EXPECT_TRUE(settings.accounting && settings.configless);
}

TEST(SlurmSettings, OtherLinesChangeNothing) {
  EXPECT_TRUE(rc::check([](const std::string& noise) {
    const auto settings = slurm::parse_settings("Prolog = /a\n" + noise + "\nProlog[1] = /b");
    RC_ASSERT(settings.prologs == std::vector<std::string>({"/a", "/b"}));
  }));
}

TEST(Plugstack, FollowsIncludesAndSkipsWhatSlurmSkips) {
  const test::TemporaryDirectory folder;
  folder.write("stack.d/a.conf", "\trequired  a.so x=1 # ours\n");
  const auto stack = slurm::read_plugstack(folder.write(
      "plugstack.conf", "#optional no.so\nOptional no.so\ninclude stack.d/*.conf\noptional /b.so"));
  ASSERT_EQ(stack.value().size(), 2);
  EXPECT_TRUE(stack->at(0).path == "a.so" && stack->at(0).required);
  EXPECT_TRUE(stack->at(1).path == "/b.so" && !stack->at(1).required);
  EXPECT_TRUE(slurm::read_plugstack(folder / "absent").value().empty());
  EXPECT_FALSE(slurm::read_plugstack(folder.write("loop", "include loop")));
}

class Hooks : public testing::Test {
 protected:
  std::string script(const std::string& name, const std::string& text) const {
    std::string path = folder.write(name, text);
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }
  static HookWiring prolog(const std::string& pattern) {
    HostWiring host;
    flows::read_hooks({}, {pattern}, {}, host);
    return host.prolog.value();
  }

  test::TemporaryDirectory folder;
};

TEST_F(Hooks, ALinkOrAWrapperRunsIbguardAndACommentDoesNot) {
  script("d/nhc", "#!/bin/sh\nnhc # /usr/libexec/ibguard/ibguard-prolog\n");
  EXPECT_FALSE(prolog(folder / "d/*").runs_program);
  fs::create_symlink(script("ibguard-prolog", ""), folder / "d/10-guard");
  EXPECT_TRUE(prolog(folder / "d/*").runs_program);
  EXPECT_TRUE(prolog(script("wrapper", "$HOOKS/ibguard-prolog\n")).runs_program);
  EXPECT_EQ(prolog(folder / "d/*").problem, "");
}

TEST_F(Hooks, WhatSlurmCouldNotRunIsAProblem) {
  EXPECT_EQ(prolog(folder / "none/*").problem, folder / "none/* is missing");
  folder.write("d/README", "");
  EXPECT_EQ(prolog(folder / "d/*").problem, folder / "d/README is not executable");
}

}  // namespace
}  // namespace ibguard
