#include "model/baseline.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(BaselinePort, id, fabric, compute, model, driver, rate_gbps, lanes, pcie);
IBGUARD_DEFINE_JSON(Baseline, provisional, accepted, revision, ports, spares);
IBGUARD_DEFINE_JSON(Outfit, ports, min_rate_gbps);

bool Baseline::supersedes(const Baseline& other) const {
  if (provisional) return false;
  return other.provisional ||
         std::tie(accepted, revision) > std::tie(other.accepted, other.revision);
}

Outfit outfit_of(const Baseline& baseline) {
  const std::vector<ComputePort> ports = compute_ports_of(baseline);
  if (ports.empty()) return {};
  return {static_cast<int>(ports.size()),
          std::ranges::min(ports, {}, &ComputePort::rate_gbps).rate_gbps};
}

std::string adapter_class(const Baseline& baseline) {
  std::set<std::string> models;
  for (const BaselinePort& port : baseline.ports) {
    if (port.compute) models.insert(port.model);
  }
  return fmt::format("{}", fmt::join(models, ", "));
}

std::vector<ComputePort> compute_ports_of(const Baseline& baseline) {
  std::vector<ComputePort> ports;
  for (const BaselinePort& port : baseline.ports) {
    if (port.compute) ports.push_back(as_compute_port(port));
  }
  return ports;
}

}  // namespace ibguard
