#include "slurm/command.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "build_info.hpp"
#include "os/process.hpp"

namespace ibguard::slurm {

std::vector<std::string> conf_environment() {
  std::vector<std::string> environment;
  for (const char* variable : {"SLURM_CONF", "SLURM_CONF_SERVER"}) {
    if (const auto value = os::environment_variable(variable)) {
      environment.push_back(fmt::format("{}={}", variable, *value));
    }
  }
  return environment;
}

Result<std::string> run(std::vector<std::string> argv, Deadline deadline) {
  const std::string name = argv.front();
  if (*build::kSlurmPrefix != '\0')
    argv.front() = fmt::format("{}/bin/{}", build::kSlurmPrefix, name);

  std::vector<std::string> environment = conf_environment();
  environment.insert(environment.end(), {"LC_ALL=C", "SLURM_TIME_FORMAT=%s"});
  auto finished = IBGUARD_TRY(os::run({std::move(argv), std::move(environment)}, deadline));
  if (finished.exit_status != 0) {
    std::string said(trim(finished.errors + finished.output));
    std::ranges::replace(said, '\n', ' ');
    return fail("{}: {}", name, printable(said, 400));
  }
  return std::move(finished.output);
}

Status scontrol(std::vector<std::string> arguments, Deadline deadline) {
  arguments.insert(arguments.begin(), "scontrol");
  IBGUARD_TRY(run(std::move(arguments), deadline));
  return {};
}

}  // namespace ibguard::slurm
