#include <fmt/format.h>

#include <cmath>

#include "render/report.hpp"

namespace ibguard::render {
namespace {

using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

class Gauges {
 public:
  void describe(std::string_view name, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP ibguard_{0} {1}\n# TYPE ibguard_{0} gauge\n", name, help);
  }

  template <class Number>
  void add(Number value, Labels labels = {}) {
    std::string list;
    for (const auto& [label, text] : labels) {
      list += fmt::format("{}{}=\"{}\"", list.empty() ? "{" : ",", label, escaped(text));
    }
    text_ += fmt::format("ibguard_{}{}{} {}\n", name_, list, list.empty() ? "" : "}", value);
  }

  const std::string& text() const { return text_; }

 private:
  static std::string escaped(std::string_view raw) {
    std::string text;
    for (const char letter : printable(raw)) {
      if (letter == '\\' || letter == '"') text += '\\';
      text += letter;
    }
    return text;
  }

  std::string_view name_;
  std::string text_;
};

}  // namespace

std::string report_metrics(const Report& report) {
  Gauges gauges;
  gauges.describe("report_timestamp_seconds",
                  "The end of the window that the other metrics cover.");
  gauges.add(report.until);
  gauges.describe("report_window_seconds", "The length of that window.");
  gauges.add(report.until - report.since);

  gauges.describe("runs", "Runs of jobs that ended in the window.");
  for (const FabricUse& use : report.fabrics)
    gauges.add(use.runs, {{"fabric", name_of(use.fabric)}});
  gauges.describe("node_seconds", "Node time of those runs within the window.");
  for (const FabricUse& use : report.fabrics) {
    gauges.add(std::round(use.node_hours * 3600), {{"fabric", name_of(use.fabric)}});
  }
  gauges.describe("fallback_node_seconds",
                  "Node time over TCP or IPoIB of the users with the most.");
  for (const Fallbacks& user : report.users)
    gauges.add(std::round(user.node_hours * 3600), {{"user", user.name}});

  gauges.describe("drains", "Nodes drained in the window.");
  for (const ActionCount& each : report.drains) gauges.add(each.count, {{"cause", each.cause}});
  gauges.describe("observed_actions", "What observe mode would have done in the window.");
  for (const ActionCount& each : report.observed) {
    gauges.add(each.count, {{"action", name_of(each.action)}, {"cause", each.cause}});
  }
  gauges.describe("port_error_runs", "Runs during which one of the worst ports counted errors.");
  for (const PortTrouble& port : report.ports) {
    gauges.add(port.runs, {{"node", port.node}, {"port", port.port}});
  }
  return gauges.text();
}

}  // namespace ibguard::render
