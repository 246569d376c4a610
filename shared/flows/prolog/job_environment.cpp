#include "flows/prolog/job_environment.hpp"

#include <cmath>

#include "os/identity.hpp"
#include "os/process.hpp"

namespace ibguard::flows {
namespace {

std::string variable(const std::string& name) {
  return os::environment_variable(name.c_str()).value_or("");
}

// A client can put anything in these, so what does not parse counts as not asked for.
JobOptions options_from_environment() {
  const auto asked = [](const char* name) { return variable(std::string("SPANK_") + name); };
  const double rate = parse_number<double>(asked(kMinRateVariable)).value_or(0);
  return {.require_ib = asked(kRequireIbVariable) == "1",
          .min_rate_gbps = std::isfinite(rate) ? rate : 0,
          .check = enum_from_name<CheckDepth>(asked(kCheckVariable)).value_or(CheckDepth::quick),
          .fallback = enum_from_name<Fallback>(asked(kFallbackVariable)).value_or(Fallback::warn)};
}

}  // namespace

Result<RunNote> run_from_environment() {
  const auto number = [](const char* name) { return parse_number<std::uint32_t>(variable(name)); };
  const auto job = number("SLURM_JOB_ID");
  if (!job) return fail("SLURM_JOB_ID is not set: this program is for slurmd to run");

  const std::string node = os::environment_variable("SLURMD_NODENAME").value_or(os::host_name());
  // Slurm sets the second only from 23.02.
  const std::string nodes =
      os::environment_variable("SLURM_NODELIST")
          .value_or(os::environment_variable("SLURM_JOB_NODELIST").value_or(node));
  const size_t node_count = HostList::parse(nodes).map(&HostList::size).value_or(1);
  return RunNote{.run = {*job, number("SLURM_JOB_RESTART_COUNT").value_or(0)},
                 .uid = number("SLURM_JOB_UID").value_or(0),
                 .partition = variable("SLURM_JOB_PARTITION"),
                 .node = node,
                 .nodes = nodes,
                 .node_count = static_cast<std::uint32_t>(node_count),
                 .started = unix_now(),
                 .options = options_from_environment()};
}

}  // namespace ibguard::flows
