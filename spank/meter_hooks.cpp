// The hooks that measure a multi-node job's steps and print its closing line.
#include <unistd.h>

#include <array>

#include "meter_process.hpp"
#include "options.hpp"

namespace ibguard::spank {
namespace {

constexpr Duration kRecordTimeout = 5s;

bool metering_began = false;
std::uint32_t tasks_running = 0;
MeterProcess* step_meter = nullptr;  // no destructor, which each forked task would run

// The job that srun or salloc was started in, if any. Both change their own environment later.
const std::optional<std::string> kEnclosingJob = os::environment_variable("SLURM_JOB_ID");

bool in_multi_node_job(spank_t spank) {
  const RunNote* note = run_note(spank);
  return note != nullptr && note->node_count > 1;
}

std::string job_name(spank_t spank) {
  std::array<char, 1025> name{};
  spank_getenv(spank, "SLURM_JOB_NAME", name.data(), name.size());
  return std::string(name.data()).substr(0, 256);
}

Status salvage_meter(spank_t spank, const std::string& problem) {
  IBGUARD_TRY(run_step_program({"salvage-meter", fmt::to_string(job_id(spank)), problem}, "",
                               Deadline::in(kRecordTimeout)));
  return {};
}

Status start_meter(spank_t spank) {
  ++tasks_running;
  if (std::exchange(metering_began, true) || !in_multi_node_job(spank)) return {};
  // This hook's process, and with it the meter's socket and thread, is then about to end.
  if (::getpid() != launched_step().process)
    return salvage_meter(spank, "Slurm runs with contain_spank");
  const bool external = is_extern_step(spank);
  const bool leads_step =
      item<std::uint32_t>(spank, S_JOB_NNODES) > 1 && item<std::uint32_t>(spank, S_JOB_NODEID) == 0;
  auto meter = MeterProcess::start(
      {.job = job_id(spank),
       .job_name = job_name(spank),
       .pid = external ? ::getpid() : item<pid_t>(spank, S_TASK_PID),
       .has_output = !external,
       .announces_fallback = !external && (leads_step || is_batch_step(spank)),
       .stops_fallback = !external && step_options(spank).fallback == Fallback::stop});
  if (!meter) return salvage_meter(spank, meter.error().message);
  step_meter = meter->release();
  return {};
}

Status finish_meter(spank_t spank) {
  const std::unique_ptr<MeterProcess> meter(std::exchange(step_meter, nullptr));
  return meter && !meter->finish() ? salvage_meter(spank, "") : Status();
}

Status print_closing_line(const std::string& job) {
  const std::string line =
      IBGUARD_TRY(run_step_program({"closing-line", job}, "", Deadline::in(kRecordTimeout)));
  if (!line.empty()) tell_user(line);
  return {};
}

// The multi-node job that this srun or salloc allocated, and that ends with it.
std::optional<std::string> own_multi_node_job() {
  if (spank_context() == S_CTX_LOCAL) {
    const LaunchedStep& step = launched_step();
    const std::string job = fmt::to_string(step.job);
    if (step.step == 0 && step.nodes > 1 && job != kEnclosingJob) return job;
  } else if (spank_context() == S_CTX_ALLOCATOR) {
    auto job = os::environment_variable("SLURM_JOB_ID");
    if (job != kEnclosingJob && os::environment_variable("SLURM_JOB_NUM_NODES") != "1") return job;
  }
  return std::nullopt;
}

Status close_step_or_job(spank_t spank) {
  if (spank_context() != S_CTX_REMOTE) {
    const auto job = own_multi_node_job();
    return job ? print_closing_line(*job) : Status();
  }
  Status finished = finish_meter(spank);
  if (metering_began && is_batch_step(spank) && in_multi_node_job(spank)) {
    IBGUARD_TRY(print_closing_line(fmt::to_string(job_id(spank))));
  }
  return finished;
}

}  // namespace
}  // namespace ibguard::spank

int slurm_spank_task_post_fork(spank_t spank, int /*argc*/, char** /*argv*/) {
  using namespace ibguard::spank;
  return guarded("task_post_fork", [spank] { return start_meter(spank); });
}

// The step's cgroup and its output are both gone by the exit hook.
int slurm_spank_task_exit(spank_t spank, int /*argc*/, char** /*argv*/) {
  using namespace ibguard::spank;
  return guarded("task_exit", [spank] {
    return --tasks_running == 0 ? finish_meter(spank) : ibguard::Status();
  });
}

int slurm_spank_exit(spank_t spank, int /*argc*/, char** /*argv*/) {
  using namespace ibguard::spank;
  return guarded("exit", [spank] { return close_step_or_job(spank); });
}
