#include "flows/record/job_lookup.hpp"

#include "flows/daemon_calls.hpp"
#include "flows/record/messages.hpp"
#include "slurm/accounting.hpp"
#include "slurm/started_jobs.hpp"

namespace ibguard::flows {

Result<JobHistory> fetch_job_history(const Site& site, std::uint32_t job, HistoryUse use,
                                     Deadline deadline) {
  return ask_controller(site, kJobMessage,
                        {{"job", job}, {"closing", use == HistoryUse::closing_line}}, deadline)
      .and_then(json_as<JobHistory>);
}

Result<std::uint32_t> resolve_job(const std::string& spelling, Deadline deadline) {
  const std::string_view text = trim(spelling);
  if (const auto id = parse_number<std::uint32_t>(text)) return *id;
  const size_t mark = text.find_first_of("_+");
  if (mark == std::string_view::npos || !parse_number<std::uint32_t>(text.substr(0, mark)) ||
      !parse_number<std::uint32_t>(text.substr(mark + 1))) {
    return fail("'{}' is not a job id such as 1234, 1234_5 or 1234+1", printable(text, 40));
  }
  if (const auto started = slurm::started_jobs(std::string(text), deadline)) {
    const auto found = std::ranges::find(*started, text, &slurm::StartedJob::name);
    if (found != started->end()) return found->id;
  }
  const auto accounted = IBGUARD_TRY(
      slurm::read_accounting({std::string(text)}, AccountingField::system_comment, deadline));
  for (const auto& [id, job] : accounted) {
    if (job.name == text) return id;
  }
  return fail("Slurm knows of no job {} that has started", text);
}

}  // namespace ibguard::flows
