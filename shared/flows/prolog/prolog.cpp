#include "flows/prolog/prolog.hpp"

#include <algorithm>

#include "flows/check/node_check.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/pair/pair_check.hpp"
#include "flows/prolog/job_environment.hpp"
#include "flows/run_note.hpp"
#include "judge/act/action_table.hpp"
#include "judge/act/requirement.hpp"
#include "model/action.hpp"
#include "model/findings_guard.hpp"
#include "os/log.hpp"
#include "os/supervise.hpp"

namespace ibguard::flows {
namespace {

// The deadline, in parts: each step may run until its part has passed.
struct Schedule {
  Deadline start;
  Duration total;

  Deadline after_percent(int percent) const { return start.earlier_by(-total * percent / 100); }
  Deadline node_check() const { return after_percent(35); }
  Deadline pair_check() const { return after_percent(70); }
  Deadline last_action() const { return after_percent(88); }
  Deadline ruling() const { return after_percent(94); }
  Duration worker_limit() const { return total * 97 / 100; }
};

void mark_unchecked(RunNote& note, const std::string& cause) {
  log::error("job {} runs unchecked: {}", note.run.job, cause);
  note.findings.push_back(make_finding(findings::kUnchecked, "", cause));
  note.findings.back().node = note.node;
  note.unchecked = true;
}

void check(const Site& site, RunNote& note, const Schedule& schedule,
           const std::shared_ptr<verbs::Devices>& devices) {
  NodeCheck node = check_node(site, {.deadline = schedule.node_check(), .devices = devices});
  note.findings = std::move(node.findings);
  note.ports = std::move(node.ports);
  note.error_counters = std::move(node.error_counters);
  const Verdict verdict = verdict_of(note.findings);
  if (verdict == Verdict::fail) return;
  note.unchecked = note.ports.empty() &&
                   std::ranges::count(note.findings, Severity::unknown, &Finding::severity) > 0;
  if (note.unchecked) return;

  if (auto unmet = judge::check_requirement(note.ports, note.options, site.config)) {
    unmet->node = note.node;
    note.findings.push_back(std::move(*unmet));
    return;
  }
  const auto ring = HostList::parse(note.nodes);
  if (note.ports.empty() || !ring || ring->size() < 2) return;
  const PairCheck pair = check_ring_partner(site, *ring, note.ports, devices, note.options.check,
                                            schedule.pair_check());
  note.findings.insert(note.findings.end(), pair.findings.begin(), pair.findings.end());
  note.partner = pair.partner;
}

// ibguardctld must never requeue a job whose prolog has stopped waiting, since its script may have
// started. The two hosts' clocks may differ, so the limit is given on ibguardctld's own.
Result<Ruling> report_fault(const Site& site, const RunNote& note, const Schedule& schedule) {
  const auto their_clock = IBGUARD_TRY(
      ask_controller(site, "clock", {}, schedule.last_action()).and_then(json_as<std::int64_t>));
  const FaultReport report{note.run,      note.node,
                           note.mode,     note.options,
                           note.findings, their_clock + schedule.last_action().remaining().count()};
  return ask_controller(site, "prolog.fault", report, schedule.ruling()).and_then(json_as<Ruling>);
}

void leave_note(RunNote& note) {
  note.notices = judge::notices_for(note);
  if (const Status written = write_run_note(note); !written) {
    log::error("{}", written.error().message);
  }
}

void guard(RunNote note, Deadline start, const os::SetTimeLimit& set_time_limit) {
  const Site site = load_site();
  const Schedule schedule{start, site.config.deadline};
  set_time_limit(schedule.worker_limit());
  note.mode = mode_of(site.config, note.node);
  if (note.mode == Mode::off) return;

  if (site.config_error) {
    mark_unchecked(note, site.config_error->message);
    return leave_note(note);
  }
  // Left open: closing a device takes as long as opening it, and the job need not wait for that.
  static const auto devices = std::make_shared<verbs::Devices>();
  check(site, note, schedule, devices);
  for (const Finding& finding : note.findings) {
    if (finding.severity == Severity::note) continue;
    log::warning("job {}: {}", note.run.job, locate_and_describe(finding));
  }
  if (verdict_of(note.findings) == Verdict::fail) {
    if (auto ruling = report_fault(site, note, schedule)) {
      note.refused = ruling->refused;
      note.findings = std::move(ruling->findings);
    } else {
      mark_unchecked(note, ruling.error().message);
    }
  }
  leave_note(note);
}

}  // namespace

void run_prolog() {
  const Deadline start = Deadline::in(0ms);
  auto note = run_from_environment();
  if (!note) return log::error("{}", note.error().message);

  const Status guarded = os::run_supervised(
      Schedule{start, Config{}.deadline}.worker_limit(),
      [&](const os::SetTimeLimit& set_limit) { guard(*note, start, set_limit); });
  if (guarded) return;
  mark_unchecked(*note, "the prolog's check failed: " + guarded.error().message);
  leave_note(*note);
}

}  // namespace ibguard::flows
