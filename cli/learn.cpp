#include "judge/node/learn.hpp"

#include "command.hpp"
#include "flows/check/baseline_service.hpp"
#include "flows/daemon_calls.hpp"
#include "judge/node/memory.hpp"
#include "node_options.hpp"
#include "output.hpp"
#include "render/profiles.hpp"

namespace ibguard::cli {
namespace {

class LearnCommand : public Command {
 public:
  std::vector<Option> options() override {
    std::vector<Option> all = node_.options();
    all.push_back({"hostlist", "Nodes whose baselines ibguardctld has; else this node as it is now",
                   &hosts_, "HOSTLIST"});
    return all;
  }

  Result<int> run() override {
    if (hosts_ && node_.sysroot) return fail("give a host list or --sysroot, not both");
    const flows::Site site = IBGUARD_TRY(node_.site());
    const HostList nodes = IBGUARD_TRY(HostList::parse(hosts_.value_or(site.node)));
    const Baselines baselines = IBGUARD_TRY(hosts_ ? ask_for_baselines(site) : read_own(site));
    const std::vector<NodeProfile> profiles = judge::learn_profiles(baselines);

    std::vector<std::string> unseen = nodes.expand();
    std::erase_if(unseen, [&](const std::string& node) { return baselines.contains(node); });
    if (json) {
      print_json({{"profiles", render::profiles_as_json(profiles)},
                  {"unseen", HostList::compress(unseen)}});
    } else {
      fmt::print("{}", render::profiles_as_toml(profiles));
    }
    if (unseen.empty()) return 0;
    fmt::print(stderr, "ibguard: no baseline yet for {}; run `ibguard check` there as root\n",
               printable(HostList::compress(unseen)));
    return exit_status(profiles.empty() ? Verdict::unknown : Verdict::warn);
  }

 private:
  using Baselines = std::map<std::string, Baseline>;

  Result<Baselines> ask_for_baselines(const flows::Site& site) const {
    return flows::ask_controller(site, flows::kListBaselines, {{"nodes", *hosts_}},
                                 Deadline::in(site.config.deadline))
        .and_then(json_as<Baselines>);
  }

  Result<Baselines> read_own(const flows::Site& site) const {
    flows::NodeCheckOptions options = node_.for_check(site);
    options.devices = nullptr;
    options.keep_history = options.sync_baseline = false;
    const flows::NodeCheck check = flows::check_node(site, options);
    if (!check.was_read()) return fail("{}", check.findings.at(0).found);
    return Baselines{{site.node, judge::baseline_of(check.snapshot)}};
  }

  NodeOptions node_;
  std::optional<std::string> hosts_;
};

const Registration<LearnCommand> kLearn("learn", "Print profiles for ibguard.toml");

}  // namespace
}  // namespace ibguard::cli
