#pragma once

#include <optional>

#include "flows/site.hpp"
#include "model/job_history.hpp"
#include "store/database.hpp"

namespace ibguard::flows {

// For a closing line, only the newest run's summary is wanted, and epilogs that have yet to speak
// are not missed.
enum class HistoryUse { full, closing_line };

// In ibguardctld. Absent where no node has spoken of the job.
Result<std::optional<JobHistory>> read_job_history(store::Database& database, std::uint32_t job,
                                                   HistoryUse use);

// In ibguardctld, for a job of which no node has spoken yet: what Slurm knows, if it is running.
std::optional<JobHistory> history_of_silent_job(std::uint32_t job);

// From any host.
Result<JobHistory> fetch_job_history(const Site& site, std::uint32_t job, HistoryUse use,
                                     Deadline deadline);

// Slurm's number for a job that is spelled "12", "12_3" or "12+1".
Result<std::uint32_t> resolve_job(const std::string& spelling, Deadline deadline);

}  // namespace ibguard::flows
