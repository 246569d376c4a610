#include "judge/act/requirement.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/units.hpp"
#include "model/findings_guard.hpp"

namespace ibguard::judge {

std::optional<Finding> check_requirement(std::span<const ComputePort> ports,
                                         const JobOptions& options, const Config& config) {
  const auto satisfies = [&](const ComputePort& port) {
    return std::ranges::count(config.require_ib_fabrics, port.fabric) > 0 &&
           port.rate_gbps >= options.min_rate_gbps;
  };
  if (!options.require_ib || std::ranges::any_of(ports, satisfies)) return std::nullopt;

  std::string found = "no RDMA port";
  if (!ports.empty()) {
    const ComputePort& best = *std::ranges::max_element(ports, {}, &ComputePort::rate_gbps);
    found = fmt::format("{} at {}", name_of(best.fabric), format_rate(best.rate_gbps));
  }
  std::string expected;
  for (const RdmaFabric fabric : config.require_ib_fabrics) {
    expected += fmt::format("{}{}", expected.empty() ? "" : " or ", name_of(fabric));
  }
  if (options.min_rate_gbps > 0) expected += " at " + format_rate(options.min_rate_gbps);
  return make_finding(findings::kRequirementUnmet, "", found, expected);
}

}  // namespace ibguard::judge
