#include "render/report_sections.hpp"

#include <fmt/format.h>

namespace ibguard::render {
namespace {

std::string with_separators(std::string digits) {
  for (size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
  return digits;
}

ReportSection fabric_section(const Report& report) {
  ReportSection section{"fabric", "Node-hours by fabric", "Fabric", "Runs", "Share"};
  double total = 0;
  for (const FabricUse& use : report.fabrics) total += use.node_hours;
  for (const FabricUse& use : report.fabrics) {
    if (use.runs == 0) continue;
    section.lines.push_back({std::string(name_of(use.fabric)), use.runs, use.node_hours,
                             fmt::format("{:.1f}%", total > 0 ? 100 * use.node_hours / total : 0)});
  }
  return section;
}

ReportSection fallback_section(ReportSection section, const std::vector<Fallbacks>& list) {
  for (const Fallbacks& each : list) {
    section.lines.push_back(
        {each.name, each.runs, each.node_hours, each.cause.empty() ? "not known" : each.cause});
  }
  return section;
}

ReportSection action_section(ReportSection section, const std::vector<ActionCount>& list,
                             bool name_action) {
  for (const ActionCount& each : list) {
    const std::string action = name_action ? fmt::format("{}: ", name_of(each.action)) : "";
    section.lines.push_back({action + each.cause, each.count, std::nullopt, each.nodes});
  }
  return section;
}

ReportSection port_section(const Report& report) {
  ReportSection section{"port", "Worst ports", "Port", "Runs with errors", "Largest rise"};
  for (const PortTrouble& port : report.ports) {
    section.lines.push_back({port.node + " " + port.port, port.runs, std::nullopt,
                             fmt::format("{} +{}", port.counter, port.largest_rise)});
  }
  return section;
}

}  // namespace

std::string format_amount(double amount) {
  if (amount < 100) return fmt::format("{:.{}f}", amount, amount < 10 ? 2 : 1);
  return with_separators(fmt::format("{:.0f}", amount));
}

std::vector<std::vector<std::string>> ReportSection::cells() const {
  const bool has_hours = !lines.empty() && lines.front().node_hours;
  std::vector<std::vector<std::string>> rows = {
      {name_heading, count_heading, "Node-hours", detail_heading}};
  for (const Line& line : lines) {
    rows.push_back({line.name, with_separators(std::to_string(line.count)),
                    format_amount(line.node_hours.value_or(0)), line.detail});
  }
  if (!has_hours) {
    for (auto& row : rows) row.erase(row.begin() + 2);
  }
  return rows;
}

std::vector<ReportSection> report_sections(const Report& report) {
  return {
      fabric_section(report),
      action_section({"drain", "Drains by cause", "Cause", "Drains", "Nodes"}, report.drains,
                     false),
      fallback_section({"user", "Users who fall back most", "User", "Runs", "Main cause"},
                       report.users),
      fallback_section({"program", "Programs that fall back most", "Program", "Runs", "Main cause"},
                       report.programs),
      action_section({"observed", "What observe mode would have done", "Action", "Times", "Nodes"},
                     report.observed, true),
      port_section(report)};
}

}  // namespace ibguard::render
