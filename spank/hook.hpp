#pragma once

// spank.h declares the hooks without C linkage, and we hide every symbol by default.
#pragma GCC visibility push(default)
extern "C" {
#include <slurm/slurm.h>
#include <slurm/spank.h>
}
#pragma GCC visibility pop

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"
#include "os/process.hpp"

namespace ibguard::spank {

// To slurmd's log, or to a client's with -v.
void log_failure(const char* hook, const char* message) noexcept;

// Runs a hook's body, which returns a Status. Always 0: any other value from a remote hook drains
// the node.
template <class Body>
int guarded(const char* hook, const Body& body) noexcept {
  try {
    if (const Status status = body(); !status) log_failure(hook, status.error().message.c_str());
  } catch (const std::exception& error) {
    log_failure(hook, error.what());
  } catch (...) {
    log_failure(hook, "unknown exception");
  }
  return 0;
}

// One line in the job's output, with "ibguard: " before it unless it starts so. It reaches the
// user from user_init to task_exit, and in a batch step also from exit.
void tell_user(std::string_view line);

// Zero where Slurm has no such item in this context.
template <class Value>
Value item(spank_t spank, spank_item_t which) {
  Value value{};
  spank_get_item(spank, which, &value);
  return value;
}

inline std::uint32_t job_id(spank_t spank) { return item<std::uint32_t>(spank, S_JOB_ID); }
inline std::uint32_t step_id(spank_t spank) { return item<std::uint32_t>(spank, S_JOB_STEPID); }
inline bool is_batch_step(spank_t spank) { return step_id(spank) == SLURM_BATCH_SCRIPT; }
inline bool is_extern_step(spank_t spank) { return step_id(spank) == SLURM_EXTERN_CONT; }

// The step's command, and its environment as NAME=value. Both are the user's text.
std::vector<std::string> step_command(spank_t spank);
std::vector<std::string> step_environment(spank_t spank);

// `ibguard-step ARGUMENTS`. Of our environment and the job's it gets only where Slurm's config is.
os::Command step_program(std::vector<std::string> arguments);

// Its output, run as whoever this process now is.
Result<std::string> run_step_program(std::vector<std::string> arguments, std::string input,
                                     Deadline deadline);

// This process's step, for hooks and threads that cannot ask Slurm: in slurmstepd from
// init_post_opt on, and in srun from local_user_init on.
struct LaunchedStep {
  std::uint32_t job = 0;
  std::uint32_t step = 0;
  std::uint32_t nodes = 0;
  pid_t process = 0;
  std::string array_task;  // "120_3" in slurmstepd, if the job is one
};
void remember_step(spank_t spank);
const LaunchedStep& launched_step();

// Kills a step on all its nodes; for the batch step, cancels the job.
void cancel_step(std::uint32_t job, std::uint32_t step);

}  // namespace ibguard::spank
