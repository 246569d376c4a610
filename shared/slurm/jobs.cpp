#include "slurm/jobs.hpp"

#include "base/text.hpp"
#include "slurm/command.hpp"

namespace ibguard::slurm {
namespace {

// No field here is text that a user writes freely, except the last two, which Slurm validates.
constexpr const char* kJobFormat =
    "--Format=JobID: |,ArrayJobID: |,ArrayTaskID: |,HetJobID: |,HetJobOffset: |,State: |,"
    "UserID: |,RestartCnt: |,Requeue: |,BatchFlag: |,NumNodes: |,Reason: |,Partition: |,"
    "ReqNodes: |";
enum JobField : size_t {
  kId,
  kArray,
  kTask,
  kHetLeader,
  kHetOffset,
  kState,
  kUid,
  kRestarts,
  kRequeue,
  kBatch,
  kNodeCount,
  kReason,
  kPartitions,
  kRequired,
  kJobFieldCount
};

constexpr std::string_view kRemarkStart = "[ibguard: ";

Result<std::string> squeue(const std::string& jobs, const std::string& format, Deadline deadline) {
  auto output =
      run({"squeue", "--noheader", "--all", "--states=all", "--jobs=" + jobs, format}, deadline);
  if (!output && output.error().message.find("Invalid job id") != std::string::npos) return "";
  return output;
}

// One field of one job, which may be any text.
Result<std::string> job_text(const QueuedJob& job, std::string_view field, Deadline deadline) {
  std::string text = IBGUARD_TRY(squeue(job.handle, fmt::format("--format={}", field), deadline));
  if (text.ends_with('\n')) text.pop_back();
  return text == "(null)" ? "" : text;
}

std::optional<QueuedJob> parse_job(std::string_view line) {
  auto fields = split(line, "|");
  if (fields.size() != kJobFieldCount) return std::nullopt;
  for (auto& field : fields) field = trim(field);
  const auto number = [&fields](JobField field) {
    return parse_number<std::uint32_t>(fields[field]);
  };
  if (!number(kId)) return std::nullopt;

  QueuedJob job{.id = *number(kId),
                .handle = std::string(fields[kId]),
                .state = std::string(fields[kState]),
                .reason = std::string(fields[kReason]),
                .uid = number(kUid).value_or(0),
                .restarts = number(kRestarts).value_or(0),
                .can_requeue = number(kRequeue) > 0U && number(kBatch) > 0U,
                .required = HostList::parse(fields[kRequired]).value_or(HostList{})};
  if (job.state == "EXPEDITING") job.state = "PENDING";  // at the head of the queue
  if (number(kTask)) job.handle = fmt::format("{}_{}", fields[kArray], fields[kTask]);
  job.whole_handle = job.handle;
  if (number(kHetLeader) > 0U) {
    job.handle = fmt::format("{}+{}", fields[kHetLeader], fields[kHetOffset]);
    job.whole_handle = fields[kHetLeader];
  }
  const std::string_view nodes = fields[kNodeCount];  // "2", or "2-4" while pending
  job.node_count = parse_number<size_t>(nodes.substr(0, nodes.find('-'))).value_or(1);
  for (const auto partition : split(fields[kPartitions], ",")) {
    job.partitions.emplace_back(partition);
  }
  return job;
}

Status update_job(const QueuedJob& job, std::string setting, Deadline deadline) {
  return scontrol({"update", "JobId=" + job.handle, std::move(setting)}, deadline);
}

}  // namespace

JobsById parse_jobs(std::string_view squeue_output) {
  JobsById jobs;
  for (const std::string_view line : split(squeue_output, "\n")) {
    if (auto job = parse_job(line)) jobs.emplace(job->id, std::move(*job));
  }
  return jobs;
}

Result<JobsById> find_jobs(const std::vector<std::uint32_t>& ids, Deadline deadline) {
  // One argument holds at most 128 KiB.
  constexpr size_t kIdsPerQuery = 8192;
  JobsById jobs;
  for (size_t first = 0; first < ids.size(); first += kIdsPerQuery) {
    const auto some = std::span(ids).subspan(first, std::min(kIdsPerQuery, ids.size() - first));
    const std::string list = fmt::format("{}", fmt::join(some, ","));
    jobs.merge(IBGUARD_TRY(squeue(list, kJobFormat, deadline).map(parse_jobs)));
  }
  return jobs;
}

Result<QueuedJob> find_job(std::uint32_t id, Deadline deadline) {
  const JobsById jobs = IBGUARD_TRY(find_jobs({id}, deadline));
  if (!jobs.contains(id)) return fail_errno(ENOENT, "job {}", id);
  return jobs.at(id);
}

Status requeue_if_running(const QueuedJob& job, Deadline deadline) {
  return scontrol({"requeue", "Incomplete", job.whole_handle}, deadline);
}

Status cancel(const QueuedJob& job, const std::string& message, Deadline deadline) {
  // It reaches a waiting srun or salloc, and fails for a batch job.
  scontrol({"notify", std::to_string(job.id), message}, deadline);
  IBGUARD_TRY(run({"scancel", job.whole_handle}, deadline));
  return {};
}

Status start_now(const QueuedJob& job, Deadline deadline) {
  return update_job(job, "StartTime=now", deadline);
}

Status hold(const QueuedJob& job, Deadline deadline) {
  return scontrol({"uhold", job.handle}, deadline);
}

Status release(const QueuedJob& job, Deadline deadline) {
  return scontrol({"release", job.handle}, deadline);
}

Result<HostList> excluded_nodes(const QueuedJob& job, Deadline deadline) {
  return job_text(job, "%x", deadline).and_then(HostList::parse);
}

Status set_excluded_nodes(const QueuedJob& job, const std::string& nodes, Deadline deadline) {
  return update_job(job, "ExcNodeList=" + nodes, deadline);
}

Status set_remark(const QueuedJob& job, const std::string& remark, Deadline deadline) {
  const std::string before = IBGUARD_TRY(job_text(job, "%k", deadline));
  std::string comment = before;
  if (const size_t ours = comment.rfind(kRemarkStart); ours != std::string::npos) {
    comment.erase(ours > 0 && comment[ours - 1] == ' ' ? ours - 1 : ours);
  }
  if (!remark.empty()) {
    comment += fmt::format("{}{}{}]", comment.empty() ? "" : " ", kRemarkStart, remark);
  }
  return comment == before ? Status{} : update_job(job, "Comment=" + comment, deadline);
}

}  // namespace ibguard::slurm
