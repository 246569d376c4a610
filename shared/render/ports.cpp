#include "render/ports.hpp"

#include "base/units.hpp"
#include "render/table.hpp"

namespace ibguard::render {
namespace {

std::string port_state_cell(const PortSnapshot& port) {
  return port.phys_state.empty() ? port.state : fmt::format("{} ({})", port.state, port.phys_state);
}

std::string port_rate_cell(const PortSnapshot& port) {
  if (port.rate_gbps == 0) return "";
  if (port.fabric != RdmaFabric::infiniband || port.lanes == 0) return format_rate(port.rate_gbps);
  return fmt::format("{} {}X {}", format_rate(port.rate_gbps), port.lanes, port.generation);
}

}  // namespace

std::string port_table(const std::vector<PortSnapshot>& ports) {
  if (ports.empty()) return "No RDMA port.\n";
  std::vector<std::vector<std::string>> rows = {
      {"PORT", "ROLE", "FABRIC", "STATE", "RATE", "PCIE", "INTERFACE"}};
  for (const PortSnapshot& port : ports) {
    auto& row = rows.emplace_back(std::vector{
        port.id.name, std::string(name_of(port.role)), std::string(name_of(port.fabric)),
        port_state_cell(port), port_rate_cell(port), format_pcie_link(port.pcie), port.id.netdev});
    for (std::string& cell : row) {
      if (cell.empty()) cell.push_back('-');
    }
  }
  return table(rows);
}

}  // namespace ibguard::render
