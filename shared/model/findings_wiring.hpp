#pragma once

#include <array>

#include "model/finding.hpp"

namespace ibguard::findings {

inline constexpr FindingKind kHookNotOurs{
    "hook-not-ours",
    Severity::fail,
    Fault::site,
    "does not run ibguard",
    "No program of Slurm's `Prolog` or `Epilog` is ibguard's, or a script that names it.",
    "Add ibguard's program in slurm.conf, then run `scontrol reconfigure`."};

inline constexpr FindingKind kHookBroken{
    "hook-broken",
    Severity::fail,
    Fault::site,
    "cannot be run",
    "A `Prolog` or `Epilog` is missing or not executable. Slurm drains the node at its next job.",
    "Install it there, or correct its path in slurm.conf."};

inline constexpr FindingKind kPrologFlagMissing{
    "prolog-flag-missing",
    Severity::fail,
    Fault::site,
    "let a job start before it is checked",
    "Only with both `Alloc` and `DeferBatch` does a script wait for the prologs of all its nodes.",
    "Add Alloc and DeferBatch to PrologFlags in slurm.conf, then restart slurmctld and slurmd."};

inline constexpr FindingKind kPrologFlagHarmful{
    "prolog-flag-harmful",
    Severity::fail,
    Fault::site,
    "work against ibguard",
    "`NoHold` lets a script start before its nodes are checked. `Serial`, which only warns, makes "
    "every job on a node wait for one slow check.",
    "Remove that flag from PrologFlags in slurm.conf, then restart slurmctld and slurmd."};

inline constexpr FindingKind kHookTimeoutShort{
    "hook-timeout-short",
    Severity::fail,
    Fault::site,
    "times out before ibguard's deadline",
    "Slurm would kill a slow check, and drain the node for that.",
    "Raise the timeout in slurm.conf, or lower `deadline` in ibguard.toml."};

inline constexpr FindingKind kNoRequeue{"no-requeue",
                                        Severity::note,
                                        Fault::site,
                                        "keeps jobs on faulty nodes",
                                        "With `JobRequeue=0` a job without `--requeue` cannot be "
                                        "moved. It runs on a faulty node with a "
                                        "warning, or is cancelled under `--require-ib`.",
                                        "Set JobRequeue=1 in slurm.conf, unless that is intended."};

inline constexpr FindingKind kMeterUnusable{
    "meter-unusable",
    Severity::warn,
    Fault::site,
    "keeps the meter from working",
    "The meter needs `ProctrackType=proctrack/cgroup`, and `SlurmdParameters` without "
    "`contain_spank`. Jobs are still guarded, but their records say `unknown`.",
    "Change that in slurm.conf, then restart slurmctld and slurmd."};

inline constexpr FindingKind kAccountingUnusable{
    "accounting-unusable",
    Severity::warn,
    Fault::site,
    "cannot take verdicts",
    "Verdicts will not appear in `sacct`. `ibguard job` and `ibguard report` still have them.",
    "Repair or set up slurmdbd, or put accounting_field = \"none\" under [records] in "
    "ibguard.toml."};

inline constexpr FindingKind kPluginNotListed{
    "plugin-not-listed",
    Severity::fail,
    Fault::site,
    "does not list ibguard",
    "Without the plugin there are no job options, MPI checks, messages or measured records.",
    "Add the plugin's line to plugstack.conf."};

inline constexpr FindingKind kPluginRequired{
    "plugin-required",
    Severity::warn,
    Fault::site,
    "is listed as required",
    "A missing or outdated copy would then stop every job and every submission.",
    "Change `required` to `optional` on its line."};

inline constexpr FindingKind kPluginMissing{
    "plugin-missing",
    Severity::fail,
    Fault::site,
    "is not installed",
    "plugstack.conf names a file that is absent or is no Slurm plugin.",
    "Install ibguard's plugin there, or correct its path in plugstack.conf."};

inline constexpr FindingKind kPluginRelease{
    "plugin-release",
    Severity::fail,
    Fault::site,
    "was built for another Slurm",
    "Slurm loads a plugin only in the release that it was built for.",
    "Install the plugin's package for this release, or rebuild it."};

inline constexpr FindingKind kMungeUnusable{
    "munge-unusable",
    Severity::fail,
    Fault::site,
    "does not work",
    "ibguard's programs prove themselves to one another by munge, even where Slurm does not.",
    "Run munged on every host, with one key."};

inline constexpr FindingKind kDaemonDown{
    "daemon-down",
    Severity::fail,
    Fault::site,
    "is not running",
    "Nothing listens on its port. Without `ibguardctld` no node is drained and no job moved; "
    "without `ibguardd` that node's pairs go untested.",
    "Start it with `systemctl enable --now`."};

inline constexpr FindingKind kPortBlocked{"port-blocked",
                                          Severity::fail,
                                          Fault::site,
                                          "cannot be reached",
                                          "A connection to one of the daemons timed out, had no "
                                          "route, or was refused to some hosts only.",
                                          "Open that TCP port in the firewall."};

inline constexpr FindingKind kDaemonRefuses{
    "daemon-refuses",
    Severity::fail,
    Fault::site,
    "does not answer",
    "The port is open, but what listens there gave no valid reply.",
    "Read its lines in syslog. It needs munged, with the same key and the same time as this host."};

inline constexpr FindingKind kConfigBroken{
    "config-broken",
    Severity::fail,
    Fault::site,
    "cannot be read",
    "While a host cannot read ibguard.toml, its jobs run unchecked.",
    "Correct the file, then restart that host's daemon."};

inline constexpr FindingKind kConfigDiffers{
    "config-differs",
    Severity::warn,
    Fault::site,
    "differs from the controller's",
    "Comments and layout aside, ibguard.toml should be the same on all hosts.",
    "Copy the controller's file to these hosts."};

inline constexpr FindingKind kVersionDiffers{
    "version-differs",
    Severity::warn,
    Fault::site,
    "is another version than the controller's",
    "An upgrade has missed these hosts, or their daemon was not restarted.",
    "Install one version everywhere, and restart the daemons."};

inline constexpr std::array kWiringFindings = {
    &kHookNotOurs,   &kHookBroken,    &kPrologFlagMissing,  &kPrologFlagHarmful, &kHookTimeoutShort,
    &kNoRequeue,     &kMeterUnusable, &kAccountingUnusable, &kPluginNotListed,   &kPluginRequired,
    &kPluginMissing, &kPluginRelease, &kMungeUnusable,      &kDaemonDown,        &kPortBlocked,
    &kDaemonRefuses, &kConfigBroken,  &kConfigDiffers,      &kVersionDiffers};

}  // namespace ibguard::findings
