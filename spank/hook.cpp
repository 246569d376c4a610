#include "hook.hpp"

#include <unistd.h>

#include "base/text.hpp"
#include "os/paths.hpp"
#include "slurm/command.hpp"

namespace ibguard::spank {
namespace {

LaunchedStep this_step;

}  // namespace

void log_failure(const char* hook, const char* message) noexcept {
  slurm_info("ibguard: %s: %s", hook, message);
}

void tell_user(std::string_view line) {
  const char* prefix = line.starts_with("ibguard: ") ? "" : "ibguard: ";
  slurm_spank_log("%s%s", prefix, printable(line).c_str());
}

std::vector<std::string> step_command(spank_t spank) {
  int count = 0;
  char** words = nullptr;
  std::vector<std::string> command;
  if (spank_get_item(spank, S_JOB_ARGV, &count, &words) != ESPANK_SUCCESS) return command;
  for (int i = 0; i < count && words[i] != nullptr; ++i) command.emplace_back(words[i]);
  return command;
}

std::vector<std::string> step_environment(spank_t spank) {
  std::vector<std::string> environment;
  for (char** entry = item<char**>(spank, S_JOB_ENV); entry && *entry; ++entry) {
    environment.emplace_back(*entry);
  }
  return environment;
}

os::Command step_program(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), paths::helper_program("ibguard-step"));
  return {std::move(arguments), slurm::conf_environment()};
}

Result<std::string> run_step_program(std::vector<std::string> arguments, std::string input,
                                     Deadline deadline) {
  os::Command command = step_program(std::move(arguments));
  command.input = std::move(input);
  os::Finished finished = IBGUARD_TRY(os::run(command, deadline));
  if (finished.exit_status != 0) {
    return fail("ibguard-step exited with {}: {}", finished.exit_status,
                printable(trim(finished.errors), 300));
  }
  return std::move(finished.output);
}

void remember_step(spank_t spank) {
  this_step = {job_id(spank), step_id(spank), item<std::uint32_t>(spank, S_JOB_NNODES), ::getpid()};
  if (spank_remote(spank) == 0) return;
  const auto array = item<std::uint32_t>(spank, S_JOB_ARRAY_ID);
  const auto task = item<std::uint32_t>(spank, S_JOB_ARRAY_TASK_ID);
  if (array != 0 && task != NO_VAL) this_step.array_task = fmt::format("{}_{}", array, task);
}

const LaunchedStep& launched_step() { return this_step; }

void cancel_step(std::uint32_t job, std::uint32_t step) {
  // One task of an array has the array's own id, which to scancel means all of them.
  const bool in_array = job == this_step.job && !this_step.array_task.empty();
  const std::string name = in_array ? this_step.array_task : fmt::to_string(job);
  std::vector<std::string> command = {"scancel", name};
  if (step != SLURM_BATCH_SCRIPT)
    command = {"scancel", "--signal=KILL", fmt::format("{}.{}", name, step)};
  const auto cancelled = slurm::run(std::move(command), Deadline::in(10s));
  if (!cancelled) log_failure("cancel", cancelled.error().message.c_str());
}

}  // namespace ibguard::spank
