#pragma once

#include "flows/site.hpp"
#include "model/job_history.hpp"

// Asking for a job's record, from any host.
namespace ibguard::flows {

// For a closing line, only the newest run's summary is wanted, and epilogs that have yet to speak
// are not missed.
enum class HistoryUse { full, closing_line };

Result<JobHistory> fetch_job_history(const Site& site, std::uint32_t job, HistoryUse use,
                                     Deadline deadline);

// Slurm's number for a job that is spelled "12", "12_3" or "12+1".
Result<std::uint32_t> resolve_job(const std::string& spelling, Deadline deadline);

}  // namespace ibguard::flows
