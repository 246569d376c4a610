#include "model/wiring.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(SlurmRelease, year, month);
IBGUARD_DEFINE_JSON(HookWiring, program, runs_program, problem);
IBGUARD_DEFINE_JSON(PluginWiring, plugstack, path, listed, required, built_for, slurm);
IBGUARD_DEFINE_JSON(Call, node, port, errno_value, error);
IBGUARD_DEFINE_JSON(HostWiring, host, version, config_error, config_digest, plugin, prolog, epilog,
                    limits, failed_calls);

std::string format_release(SlurmRelease release) {
  return fmt::format("{}.{:02}", release.year, release.month);
}

}  // namespace ibguard
