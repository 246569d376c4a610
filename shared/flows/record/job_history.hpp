#pragma once

#include <optional>

#include "flows/record/job_lookup.hpp"
#include "store/database.hpp"

namespace ibguard::flows {

// In ibguardctld. Absent where no node has spoken of the job.
Result<std::optional<JobHistory>> read_job_history(store::Database& database, std::uint32_t job,
                                                   HistoryUse use);

// In ibguardctld, for a job of which no node has spoken yet: what Slurm knows, if it is running.
std::optional<JobHistory> history_of_silent_job(std::uint32_t job);

}  // namespace ibguard::flows
