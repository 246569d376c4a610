#include "base/json.hpp"
#include "flows/preflight/step_answer.hpp"
#include "subcommand.hpp"

namespace ibguard::step {
namespace {

Result<std::string> preflight(std::span<const std::string> /*arguments*/) {
  const auto request = IBGUARD_TRY(read_input().and_then(parse_json_as<flows::StepRequest>));
  return dump_json(flows::run_preflight(request, flows::load_site()));
}

const Registration kPreflight("preflight", preflight);

}  // namespace
}  // namespace ibguard::step
