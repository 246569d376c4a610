#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "base/json.hpp"
#include "flows/record/step_meter.hpp"
#include "os/file.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "subcommand.hpp"

namespace ibguard::step {
namespace {

void say_to_plugin(flows::MeterWord word, std::string_view text) {
  os::write_all(STDOUT_FILENO, fmt::format("{} {}\n", name_of(word), printable(text)));
}

// Standard output is a socket, which the plugin shuts when the step is over.
bool wait_for_plugin(Duration longest) {
  pollfd plugin{STDOUT_FILENO, POLLIN, 0};
  return ::poll(&plugin, 1, static_cast<int>(longest.count())) > 0;
}

Result<std::string> run_meter(std::span<const std::string> /*arguments*/) {
  // Slurm sends the step's signals to slurmstepd's other children too.
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);

  const auto request = IBGUARD_TRY(parse_json_as<flows::MeterRequest>(
      os::environment_variable(flows::kMeterRequestVariable).value_or("")));
  const Status metered = flows::meter_step(request, {say_to_plugin, wait_for_plugin});
  if (metered) return "";
  log::error("job {}: {}", request.job, metered.error().message);
  IBGUARD_TRY(flows::salvage_meter(request.job, metered.error().message));
  say_to_plugin(flows::MeterWord::done, "");
  return "";
}

Result<std::string> run_salvage(std::span<const std::string> arguments) {
  const auto job = arguments.size() == 2 ? parse_number<std::uint32_t>(arguments[0]) : std::nullopt;
  if (!job) return fail("usage: salvage-meter JOB PROBLEM");
  IBGUARD_TRY(flows::salvage_meter(*job, arguments[1]));
  return "";
}

const Registration kMeter("meter", run_meter);
const Registration kSalvageMeter("salvage-meter", run_salvage);

}  // namespace
}  // namespace ibguard::step
