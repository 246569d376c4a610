#include "slurm/command.hpp"

#include "base/text.hpp"
#include "build_info.hpp"
#include "os/process.hpp"

namespace ibguard::slurm {

Result<std::string> run(std::vector<std::string> argv, Deadline deadline) {
  const std::string name = argv.front();
  if (*build::kSlurmPrefix != '\0')
    argv.front() = fmt::format("{}/bin/{}", build::kSlurmPrefix, name);

  std::vector<std::string> environment = {"LC_ALL=C", "SLURM_TIME_FORMAT=%s"};
  for (const char* variable : {"SLURM_CONF", "SLURM_CONF_SERVER"}) {
    if (const auto value = os::environment_variable(variable)) {
      environment.push_back(fmt::format("{}={}", variable, *value));
    }
  }
  auto finished = IBGUARD_TRY(os::run({std::move(argv), std::move(environment)}, deadline));
  if (finished.exit_status != 0) {
    return fail("{}: {}", name, printable(trim(finished.errors + finished.output), 400));
  }
  return std::move(finished.output);
}

Status scontrol(std::vector<std::string> arguments, Deadline deadline) {
  arguments.insert(arguments.begin(), "scontrol");
  IBGUARD_TRY(run(std::move(arguments), deadline));
  return {};
}

}  // namespace ibguard::slurm
