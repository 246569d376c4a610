#include "hook.hpp"

#include "base/text.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"

namespace ibguard::spank {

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

Result<std::string> run_step_program(std::vector<std::string> arguments, std::string input,
                                     Deadline deadline) {
  arguments.insert(arguments.begin(), paths::step_program());
  std::vector<std::string> environment;
  if (const auto conf = os::environment_variable("SLURM_CONF")) {
    environment.push_back("SLURM_CONF=" + *conf);
  }
  os::Finished finished = IBGUARD_TRY(
      os::run({std::move(arguments), std::move(environment), std::move(input)}, deadline));
  if (finished.exit_status != 0) {
    return fail("ibguard-step exited with {}: {}", finished.exit_status,
                printable(trim(finished.errors), 300));
  }
  return std::move(finished.output);
}

}  // namespace ibguard::spank
