#include "judge/doctor/wiring.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "model/catalogue.hpp"

namespace ibguard::judge {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kProlog = "/usr/libexec/ibguard/ibguard-prolog";
constexpr const char* kEpilog = "/usr/libexec/ibguard/ibguard-epilog";
constexpr SlurmRelease kRelease{24, 11};

HostWiring good_host(const std::string& name) {
  return {.host = name,
          .version = "1.0",
          .plugin = PluginWiring{.plugstack = "/etc/slurm/plugstack.conf",
                                 .path = "/lib/ibguard.so",
                                 .listed = true,
                                 .built_for = kRelease,
                                 .slurm = kRelease}};
}

Wiring good_cluster(int node_count = 3) {
  Wiring wiring{.slurm = {.release = kRelease,
                          .controllers = {"ctl(192.0.2.1)"},
                          .auth_type = "auth/munge",
                          .prologs = {kProlog},
                          .epilogs = {kEpilog},
                          .prolog_flags = {"Alloc", "Contain", "DeferBatch"},
                          .proctrack = "proctrack/cgroup",
                          .accounting = true},
                .here = good_host("login"),
                .controller = HostWiring{.host = "ctl", .version = "1.0"}};
  for (int number = 1; number <= node_count; ++number) {
    HostWiring& node = wiring.nodes.emplace_back(good_host(fmt::format("n{}", number)));
    node.prolog = {kProlog, true};
    node.epilog = {kEpilog, true};
  }
  return wiring;
}

class Doctor : public testing::Test {
 protected:
  std::vector<std::string> says() const {
    std::vector<std::string> lines;
    for (const Finding& finding : judge_wiring(wiring, config)) {
      lines.push_back(fmt::format("{} {} @{} {} -> {}", name_of(finding.severity), finding.code,
                                  finding.node, describe(finding), finding.remedy));
    }
    return lines;
  }
  static auto only(const std::string& start, const std::string& part) {
    return ElementsAre(AllOf(testing::StartsWith(start), HasSubstr(part)));
  }

  Wiring wiring = good_cluster();
  Config config;
};

TEST_F(Doctor, IsSilentOnAGoodCluster) { EXPECT_THAT(says(), IsEmpty()); }

TEST_F(Doctor, SaysHowToAddAHookBesideWhatTheSiteRuns) {
  for (HostWiring& node : wiring.nodes) node.prolog->runs_program = false;
  wiring.slurm.prologs = {};
  EXPECT_THAT(says(), only("fail hook-not-ours @n[1-3]", fmt::format("Add Prolog={} to", kProlog)));
  wiring.slurm.prologs = {"/site/pro.d/*.sh"};
  EXPECT_THAT(says(), only("fail", fmt::format("ln -s {} /site/pro.d/10-ibguard.sh", kProlog)));
  wiring.slurm.prologs = {"/site/prolog"};
  EXPECT_THAT(says(), only("fail", "set Prolog=/etc/slurm/prolog.d/*"));
}

TEST_F(Doctor, KeepsTheSitesOwnPrologFlags) {
  wiring.slurm.prolog_flags = {"Alloc", "X11"};
  EXPECT_THAT(says(), only("fail prolog-flag-missing", "PrologFlags=Alloc,DeferBatch,X11"));
  wiring.slurm.prolog_flags = {"Alloc", "DeferBatch", "NoHold"};
  EXPECT_THAT(says(),
              only("fail prolog-flag-harmful", "NoHold, expected PrologFlags=Alloc,DeferBatch "));
  wiring.slurm.prolog_flags = {"Alloc", "DeferBatch", "Serial"};
  EXPECT_THAT(says(), only("warn prolog-flag-harmful", "Serial"));
}

TEST_F(Doctor, ATimeoutMustOutlastTheDeadline) {
  wiring.slurm.epilog_timeout = 16s;
  EXPECT_THAT(says(), IsEmpty());
  config.deadline = 16s;
  EXPECT_THAT(says(), only("fail hook-timeout-short", "Epilog"));
}

TEST_F(Doctor, AccountingMattersOnlyIfVerdictsGoThere) {
  config.records.accounting_field = AccountingField::extra;
  EXPECT_THAT(says(), IsEmpty());
  wiring.slurm.release = {22, 5};
  EXPECT_THAT(says(), only("warn accounting-unusable", "22.05 has no Extra"));
  wiring.slurm.accounting = false;
  config.records.accounting_field = AccountingField::none;
  EXPECT_THAT(says(), IsEmpty());
}

TEST_F(Doctor, APluginIsHeldAgainstItsOwnHostsSlurm) {
  wiring.nodes[0].plugin->slurm = wiring.nodes[0].plugin->built_for = {23, 11};
  wiring.nodes[1].plugin->built_for = {23, 2};
  EXPECT_THAT(says(), only("fail plugin-release @n2", "23.02, expected 24.11"));
}

TEST_F(Doctor, KnowsTheTrapsOfAConfiglessCluster) {
  wiring.slurm.configless = true;
  wiring.nodes[2].config_digest = 7;
  EXPECT_THAT(says(), only("warn config-differs @n3", "does not distribute"));
  wiring.nodes[2].config_digest = 0;
  wiring.slurm.prologs = {"ibguard-prolog"};
  EXPECT_THAT(says(), only("fail hook-broken @n[1-3]", "full path"));
}

TEST_F(Doctor, SlurmsOwnAuthenticationIsFineBesideMunge) {
  wiring.slurm.auth_type = "auth/slurm";
  EXPECT_THAT(says(), IsEmpty());
  wiring.munge_error = "no socket";
  EXPECT_THAT(says(), only("fail munge-unusable", "keep auth/slurm"));
}

TEST_F(Doctor, ADaemonThatIsDownIsNamedOnceAndNotItsCallers) {
  const Call refused{"", 6830, ECONNREFUSED, "refused"};
  for (HostWiring& node : wiring.nodes) node.failed_calls = {refused};
  EXPECT_THAT(says(), only("fail port-blocked @n[1-3]", "6830 on the controller"));
  wiring.here.failed_calls = {refused};
  wiring.controller.reset();
  EXPECT_THAT(says(), only("fail daemon-down @ctl ", "enable --now ibguardctld"));
}

TEST_F(Doctor, NamesAnotherVersionAndAContainedPlugin) {
  wiring.nodes[0].version = "0.9";
  EXPECT_THAT(says(), only("warn version-differs @n1", "0.9, expected 1.0"));
  wiring = good_cluster();
  wiring.slurm.contains_spank = true;
  EXPECT_THAT(says(), only("warn meter-unusable", "contain_spank"));
}

TEST(DoctorProperty, NamesExactlyTheHostsThatHaveEachFault) {
  EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& faults) {
    Wiring wiring = good_cluster(static_cast<int>(faults.size()));
    std::map<std::string, std::vector<std::string>> hosts;
    for (size_t i = 0; i < faults.size(); ++i) {
      HostWiring& node = wiring.nodes[i];
      const auto has = [&](int bit, const char* code) {
        if ((faults[i] >> bit & 1) == 0) return false;
        hosts[code].push_back(node.host);
        return true;
      };
      if (has(0, "hook-broken")) node.epilog->problem = "gone";
      if (has(1, "plugin-missing")) node.plugin->built_for.reset();
      if (has(2, "config-broken")) node.config_error = "line 1";
    }
    const auto found = judge_wiring(wiring, {});
    RC_ASSERT(found.size() == hosts.size());
    for (const Finding& finding : found) {
      RC_ASSERT(find_finding_kind(finding.code) != nullptr);
      RC_ASSERT(finding.node == HostList::compress(hosts[finding.code]));
    }
  }));
}

}  // namespace
}  // namespace ibguard::judge
