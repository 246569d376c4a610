#include <unistd.h>

#include "flows/record/job_lookup.hpp"
#include "flows/record/progress.hpp"
#include "flows/run_note.hpp"
#include "render/notices.hpp"
#include "subcommand.hpp"

namespace ibguard::step {
namespace {

Result<JobHistory> history_so_far(const flows::Site& site, std::uint32_t job) {
  // In the batch step, this node first repeats its share, in case ibguardctld was away before.
  if (const auto note = flows::read_run_note(job); note && ::geteuid() == 0) {
    IBGUARD_TRY(flows::send_progress(site, *note));
  }
  return flows::fetch_job_history(site, job, flows::HistoryUse::closing_line, Deadline::in(4s));
}

Result<std::string> run_closing_line(std::span<const std::string> arguments) {
  const auto job = arguments.size() == 1 ? parse_number<std::uint32_t>(arguments[0]) : std::nullopt;
  if (!job) return fail("usage: closing-line JOB");
  const flows::Site site = flows::load_site_on_any_host();
  if (site.config.mode == Mode::off && site.config.nodes.empty()) return "";

  const auto history = history_so_far(site, *job);
  if (history) {
    const Record& record = history->runs.back();
    return record.refused ? "" : render::closing_line(record);
  }
  if (history.error().errno_value == EREMOTE) return "";  // nothing of it was measured
  return fmt::format(
      "job {0} has no verdict yet, since ibguardctld did not answer. "
      "`ibguard job {0}` will have it later.",
      *job);
}

const Registration kClosingLine("closing-line", run_closing_line);

}  // namespace
}  // namespace ibguard::step
