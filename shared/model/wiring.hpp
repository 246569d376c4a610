#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json_fwd.hpp"
#include "base/time.hpp"
#include "model/finding.hpp"

// How ibguard is wired into a cluster: what `ibguard doctor` judges.
namespace ibguard {

// "24.11". A plugin loads only in the release that it was built for.
struct SlurmRelease {
  int year = 0;
  int month = 0;

  auto operator<=>(const SlurmRelease&) const = default;
};
IBGUARD_DECLARE_JSON(SlurmRelease);
std::string format_release(SlurmRelease release);

// Of the running slurmctld.
struct SlurmSettings {
  SlurmRelease release;
  std::vector<std::string> controllers;  // "name" or "name(address)"
  std::string slurm_user;
  std::string auth_type;
  std::string auth_info;
  std::vector<std::string> prologs;  // paths or globs
  std::vector<std::string> epilogs;
  std::set<std::string> prolog_flags;
  std::optional<Duration> prolog_timeout;
  std::optional<Duration> epilog_timeout;
  std::string plugstack;  // empty for the default, beside each host's slurm.conf
  std::string plugin_dirs;
  std::string proctrack;
  bool accounting = false;
  bool requeues = true;
  bool configless = false;
  bool contains_spank = false;  // its hooks then run in processes of their own
};

// What a Prolog or an Epilog comes to on one host.
struct HookWiring {
  std::string program;  // ibguard's own, as installed there
  bool runs_program = false;
  std::string problem;  // why Slurm could not run the hook, if so
};
IBGUARD_DECLARE_JSON(HookWiring);

struct PluginWiring {
  std::string plugstack;
  std::string path;  // as listed, or else as installed
  bool listed = false;
  bool required = false;
  std::optional<SlurmRelease> built_for;  // nothing if there is no plugin at `path`
  std::optional<SlurmRelease> slurm;      // on this host
};
IBGUARD_DECLARE_JSON(PluginWiring);

// An attempt to talk to one of our daemons.
struct Call {
  std::string node;  // empty for ibguardctld
  std::uint16_t port = 0;
  int errno_value = 0;
  std::string error;  // empty if it answered
};
IBGUARD_DECLARE_JSON(Call);

struct HostWiring {
  std::string host;
  std::string version;
  std::string config_error;
  std::uint64_t config_digest = 0;
  std::optional<PluginWiring> plugin;
  // Only on compute nodes:
  std::optional<HookWiring> prolog;
  std::optional<HookWiring> epilog;
  std::vector<Finding> limits;
  std::vector<Call> failed_calls;
};
IBGUARD_DECLARE_JSON(HostWiring);

struct Wiring {
  SlurmSettings slurm;
  std::string munge_error;
  std::string accounting_error;
  HostWiring here;  // where `ibguard doctor` runs
  std::optional<HostWiring> controller;
  std::vector<HostWiring> nodes;
};

}  // namespace ibguard
