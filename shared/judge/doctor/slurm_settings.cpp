#include "base/units.hpp"
#include "judge/doctor/wiring.hpp"
#include "model/findings_wiring.hpp"

namespace ibguard::judge {
namespace {

constexpr SlurmRelease kFirstWithExtraField{23, 2};

void judge_prolog_flags(const std::set<std::string>& flags, std::vector<Finding>& found) {
  std::set<std::string> wanted = flags;
  wanted.insert({"Alloc", "DeferBatch"});
  wanted.erase("NoHold");
  wanted.erase("Serial");
  const auto add = [&](const FindingKind& kind, std::string what) {
    found.push_back(make_finding(kind, "PrologFlags", std::move(what),
                                 fmt::format("PrologFlags={}", fmt::join(wanted, ","))));
  };
  if (!flags.contains("Alloc") || !flags.contains("DeferBatch")) {
    add(findings::kPrologFlagMissing,
        flags.empty() ? "none" : fmt::format("{}", fmt::join(flags, ",")));
  }
  if (flags.contains("NoHold")) add(findings::kPrologFlagHarmful, "NoHold");
  if (flags.contains("Serial")) {
    add(findings::kPrologFlagHarmful, "Serial");
    found.back().severity = Severity::warn;
  }
}

void judge_accounting(const Wiring& wiring, AccountingField field, std::vector<Finding>& found) {
  if (field == AccountingField::none) return;
  const auto add = [&found](std::string cause) {
    found.push_back(make_finding(findings::kAccountingUnusable, "accounting", std::move(cause)));
  };
  if (!wiring.slurm.accounting) {
    add("Slurm keeps no accounting");
  } else if (field == AccountingField::extra && wiring.slurm.release < kFirstWithExtraField) {
    add(fmt::format("Slurm {} has no Extra field", format_release(wiring.slurm.release)));
    found.back().remedy = "Choose another records.accounting_field in ibguard.toml.";
  } else if (!wiring.accounting_error.empty()) {
    add(wiring.accounting_error);
  }
}

}  // namespace

std::vector<Finding> judge_slurm_settings(const Wiring& wiring, const Config& config) {
  const SlurmSettings& slurm = wiring.slurm;
  std::vector<Finding> found;
  judge_prolog_flags(slurm.prolog_flags, found);
  for (const auto& [hook, timeout] :
       {std::pair("Prolog", slurm.prolog_timeout), std::pair("Epilog", slurm.epilog_timeout)}) {
    if (!timeout || *timeout > config.deadline) continue;
    found.push_back(make_finding(findings::kHookTimeoutShort, hook, format_duration(*timeout),
                                 "PrologEpilogTimeout over " + format_duration(config.deadline)));
  }
  if (!slurm.requeues) found.push_back(make_finding(findings::kNoRequeue, "JobRequeue", "0"));
  if (slurm.proctrack != "proctrack/cgroup") {
    found.push_back(make_finding(findings::kMeterUnusable, "ProctrackType", slurm.proctrack,
                                 "proctrack/cgroup"));
  }
  if (slurm.contains_spank) {
    found.push_back(make_finding(findings::kMeterUnusable, "SlurmdParameters", "contain_spank",
                                 "no contain_spank"));
  }
  judge_accounting(wiring, config.records.accounting_field, found);
  if (!wiring.munge_error.empty()) {
    found.push_back(make_finding(findings::kMungeUnusable, "munge", wiring.munge_error));
    if (slurm.auth_type != "auth/munge") {
      found.back().remedy += fmt::format(" Slurm can keep {} beside it.", slurm.auth_type);
    }
  }
  return found;
}

}  // namespace ibguard::judge
