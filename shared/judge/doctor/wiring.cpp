#include "judge/doctor/wiring.hpp"

#include <algorithm>
#include <filesystem>

#include "model/findings_wiring.hpp"

namespace ibguard::judge {
namespace {

// Keeps one entry for all the hosts that have the same finding.
class FindingsByHost {
 public:
  void add(const std::string& host, Finding finding) {
    finding.node.clear();
    auto same = std::ranges::find(entries_, finding, &Entry::finding);
    if (same == entries_.end()) same = entries_.insert(same, {std::move(finding)});
    same->hosts.push_back(host);
  }

  void append_to(std::vector<Finding>& found) const {
    for (const auto& [finding, hosts] : entries_) {
      found.push_back(finding);
      found.back().node = HostList::compress(hosts);
    }
  }

 private:
  struct Entry {
    Finding finding;
    std::vector<std::string> hosts;
  };
  std::vector<Entry> entries_;
};

std::string how_to_add_hook(const std::string& hook, const std::vector<std::string>& patterns,
                            const std::string& program) {
  for (const std::filesystem::path pattern : patterns) {
    std::string name = pattern.filename();
    const size_t star = name.find('*');
    if (star == std::string::npos || name.find_first_of("*?[", star + 1) != std::string::npos)
      continue;
    name.replace(star, 1, "10-ibguard");
    return fmt::format("Run `ln -s {} {}` there.", program,
                       (pattern.parent_path() / name).string());
  }
  if (patterns.empty()) {
    return fmt::format("Add {}={} to slurm.conf, then run `scontrol reconfigure`.", hook, program);
  }
  const std::string folder = fmt::format("/etc/slurm/{}.d", to_lower(hook));
  return fmt::format(
      "Link {} and {} into {}/ on each node, set {}={}/* in slurm.conf, then run `scontrol "
      "reconfigure`.",
      fmt::join(patterns, ", "), program, folder, hook, folder);
}

std::optional<Finding> judge_hook(const std::string& hook, const std::vector<std::string>& patterns,
                                  const std::optional<HookWiring>& wiring, bool configless) {
  if (!wiring) return std::nullopt;
  const std::string name = std::filesystem::path(wiring->program).filename();
  if (configless && std::ranges::count(patterns, name) > 0) {
    Finding finding = make_finding(findings::kHookBroken, hook, name, wiring->program);
    finding.remedy = "Give the full path: configless Slurm sends a hook to the nodes as text.";
    return finding;
  }
  if (!wiring->problem.empty()) return make_finding(findings::kHookBroken, hook, wiring->problem);
  if (wiring->runs_program) return std::nullopt;
  Finding finding =
      make_finding(findings::kHookNotOurs, hook,
                   patterns.empty() ? "not set" : fmt::format("{}", fmt::join(patterns, ", ")));
  finding.remedy = how_to_add_hook(hook, patterns, wiring->program);
  return finding;
}

std::optional<Finding> judge_plugin(const std::optional<PluginWiring>& plugin, bool configless) {
  if (!plugin) return std::nullopt;
  if (!plugin->listed) {
    Finding finding = make_finding(findings::kPluginNotListed, plugin->plugstack, "");
    finding.remedy = fmt::format(
        "Add the line `optional {}` to {}.", plugin->path,
        configless ? "plugstack.conf on the controller, then run `scontrol reconfigure`" : "it");
    return finding;
  }
  if (!plugin->built_for) return make_finding(findings::kPluginMissing, plugin->path, "");
  if (plugin->slurm && plugin->built_for != plugin->slurm) {
    return make_finding(findings::kPluginRelease, plugin->path, format_release(*plugin->built_for),
                        format_release(*plugin->slurm));
  }
  if (plugin->required) return make_finding(findings::kPluginRequired, plugin->path, "");
  return std::nullopt;
}

std::optional<Finding> judge_config(const HostWiring& host, const Wiring& wiring) {
  if (!host.config_error.empty()) {
    return make_finding(findings::kConfigBroken, "ibguard.toml", host.config_error);
  }
  const auto& controller = wiring.controller;
  if (!controller || !controller->config_error.empty() ||
      controller->config_digest == host.config_digest) {
    return std::nullopt;
  }
  Finding finding = make_finding(findings::kConfigDiffers, "ibguard.toml", "");
  if (wiring.slurm.configless) finding.remedy += " Configless Slurm does not distribute it.";
  return finding;
}

std::optional<Finding> judge_version(const HostWiring& host, const Wiring& wiring) {
  if (!wiring.controller || wiring.controller->version == host.version) return std::nullopt;
  return make_finding(findings::kVersionDiffers, "ibguard", host.version,
                      wiring.controller->version);
}

std::string cause_of(const Call& call) {
  const bool has_own_words = call.errno_value == 0 || call.errno_value == EREMOTE;
  return has_own_words ? call.error : std::generic_category().message(call.errno_value);
}

// A call from where doctor runs: the finding is of the daemon's host.
Finding judge_daemon(const Call& call) {
  const char* daemon = call.node.empty() ? "ibguardctld" : "ibguardd";
  if (call.errno_value == ECONNREFUSED) {
    Finding finding = make_finding(findings::kDaemonDown, daemon,
                                   fmt::format("TCP port {} is closed", call.port));
    finding.remedy = fmt::format("Run `systemctl enable --now {}` there.", daemon);
    return finding;
  }
  constexpr std::array kNoPath = {ETIMEDOUT, EHOSTUNREACH, ENETUNREACH, EPERM};
  if (std::ranges::count(kNoPath, call.errno_value) == 0) {
    return make_finding(findings::kDaemonRefuses, daemon, cause_of(call));
  }
  Finding finding = make_finding(findings::kPortBlocked, daemon, cause_of(call));
  finding.remedy = fmt::format("Open TCP port {} there to this host.", call.port);
  return finding;
}

// A node's call to a daemon that does answer doctor: the finding is of that node.
Finding judge_path(const Call& call) {
  const bool to_controller = call.node.empty();
  Finding finding = make_finding(findings::kPortBlocked, "", cause_of(call));
  finding.summary = to_controller ? "cannot reach ibguardctld" : "cannot reach the next ibguardd";
  finding.remedy = fmt::format("Open TCP port {} on {} to these nodes.", call.port,
                               to_controller ? "the controller" : "every compute node");
  return finding;
}

void judge_calls(const Wiring& wiring, FindingsByHost& found) {
  const std::string primary = wiring.slurm.controllers.empty() ? "" : wiring.slurm.controllers[0];
  const std::string controller = primary.substr(0, primary.find('('));
  std::set<std::string> silent;
  for (const Call& call : wiring.here.failed_calls) {
    silent.insert(call.node);
    found.add(call.node.empty() ? controller : call.node, judge_daemon(call));
  }
  for (const HostWiring& node : wiring.nodes) {
    for (const Call& call : node.failed_calls) {
      if (!silent.contains(call.node)) found.add(node.host, judge_path(call));
    }
  }
}

}  // namespace

std::vector<Finding> judge_wiring(const Wiring& wiring, const Config& config) {
  const SlurmSettings& slurm = wiring.slurm;
  FindingsByHost by_host;
  const auto judge_host = [&](const HostWiring& host) {
    for (const auto& finding : {judge_hook("Prolog", slurm.prologs, host.prolog, slurm.configless),
                                judge_hook("Epilog", slurm.epilogs, host.epilog, slurm.configless),
                                judge_plugin(host.plugin, slurm.configless),
                                judge_config(host, wiring), judge_version(host, wiring)}) {
      if (finding) by_host.add(host.host, *finding);
    }
    for (const Finding& limit : host.limits) by_host.add(host.host, limit);
  };
  judge_host(wiring.here);
  if (wiring.controller) judge_host(*wiring.controller);
  std::ranges::for_each(wiring.nodes, judge_host);
  judge_calls(wiring, by_host);

  std::vector<Finding> found = judge_slurm_settings(wiring, config);
  by_host.append_to(found);
  override_severities(config, found);
  return found;
}

}  // namespace ibguard::judge
