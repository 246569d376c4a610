#include "model/mpi.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Setting, name, value, origin, place);
IBGUARD_DEFINE_JSON(ProbeReport, end, detail, stale_plugin, holds_adapter, pml, openib,
                    ucx_resources);

std::string describe(const Setting& setting) {
  const std::string value = printable(setting.value, 120);
  switch (setting.origin) {
    case Origin::environment:
      return fmt::format("{}={} in the environment", setting.name, value);
    case Origin::command_line:
      return fmt::format("{}={} on the command line", setting.name, value);
    case Origin::repair:
      return fmt::format("{}={} from --require-ib", setting.name, value);
    default:
      return fmt::format("{} = {} in {}", setting.name, value, printable(setting.place, 200));
  }
}

const Setting* MpiSnapshot::find(std::string_view variable) const {
  const auto found = settings.find(std::string(variable));
  // An empty variable only cancels a file's value.
  return found == settings.end() || found->second.value.empty() ? nullptr : &found->second;
}

const Setting* MpiSnapshot::find_mca(std::string_view parameter) const {
  return find(fmt::format("{}{}", kMcaPrefix, parameter));
}

}  // namespace ibguard
