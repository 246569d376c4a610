#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/action.hpp"

// An array's own id is also one task's, and Slurm's commands take it to mean all tasks. So every
// change names the job by its handle.
namespace ibguard::slurm {

using JobsById = std::map<std::uint32_t, QueuedJob>;

// These jobs, with their arrays and other components. One that Slurm has forgotten is left out.
Result<JobsById> find_jobs(const std::vector<std::uint32_t>& ids, Deadline deadline);
Result<QueuedJob> find_job(std::uint32_t id, Deadline deadline);  // ENOENT if forgotten
JobsById parse_jobs(std::string_view squeue_output);

// Does nothing, and still succeeds, if the job has ended or was cancelled.
Status requeue_if_running(const QueuedJob& job, Deadline deadline);
Status cancel(const QueuedJob& job, const std::string& message, Deadline deadline);
Status start_now(const QueuedJob& job, Deadline deadline);

// A hold that the job's owner can release too.
Status hold(const QueuedJob& job, Deadline deadline);
Status release(const QueuedJob& job, Deadline deadline);

Result<HostList> excluded_nodes(const QueuedJob& job, Deadline deadline);
Status set_excluded_nodes(const QueuedJob& job, const std::string& nodes, Deadline deadline);

// Puts `remark` after the owner's text in the job's Comment, in place of any earlier one.
Status set_remark(const QueuedJob& job, const std::string& remark, Deadline deadline);

}  // namespace ibguard::slurm
