#include "render/job_history.hpp"

#include "base/units.hpp"
#include "os/identity.hpp"
#include "render/notices.hpp"
#include "render/table.hpp"

namespace ibguard::render {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr size_t kMaxNodeRows = 64;

std::string describe_state(const Record& record) {
  switch (record.state) {
    case RunState::running:
      return "running; these are the figures so far";
    case RunState::partial:
      return fmt::format("partial: no final report from {}", record.missing_nodes);
    case RunState::complete:
      break;
  }
  return "complete";
}

std::string describe_guard(const Record& record) {
  std::vector<std::string> words{std::string(name_of(record.mode))};
  if (record.options.require_ib) words.emplace_back("--require-ib");
  if (record.options.fallback == Fallback::stop) words.emplace_back("--ib-fallback=stop");
  if (record.unchecked) words.emplace_back("unchecked");
  if (record.refused) words.emplace_back("refused");
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string summary_table(const Record& record) {
  Rows rows = {
      {"Fabric:", std::string(name_of(record.fabric))},
      {"Cause:", record.cause},
      {"Record:", describe_state(record)},
      {"User:", os::user_name(record.uid)},
      {"Name:", record.job_name},
      {"Program:", record.program},
      {"MPI:", record.mpi_library},
      {"Nodes:", record.nodes},
      {"Time:", format_local_time(record.started) + " to " + format_local_time(record.ended)},
      {"Rails:", fmt::format("{} used of {}", record.rails_used, record.rails_available)},
      {"Guard:", describe_guard(record)}};
  std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
  return table(rows);
}

std::string describe_rdma_bytes(const Traffic& bytes) {
  return (bytes.rdma_at_most > 0 ? "<= " : "") + format_bytes(bytes.rdma + bytes.rdma_at_most);
}

std::string node_table(const Record& record) {
  Rows rows = {{"NODE", "RDMA", "IPOIB", "TCP", "OUTSIDE JOB", "RAILS", "METER", "PAIR TESTED"}};
  for (const NodeRecord& node : record.by_node) {
    if (rows.size() > kMaxNodeRows) {
      return table(rows) + fmt::format("and {} more nodes; --json lists all\n",
                                       record.by_node.size() - kMaxNodeRows);
    }
    rows.push_back({node.node, describe_rdma_bytes(node.bytes), format_bytes(node.bytes.ipoib),
                    format_bytes(node.bytes.tcp), format_bytes(node.bytes.outside_job),
                    fmt::format("{}/{}", node.rails_used.size(), node.rails_available.size()),
                    std::string(name_of(node.metering)),
                    node.partner.empty() ? "no" : "with " + node.partner});
  }
  return table(rows);
}

std::string link_trouble(const Record& record) {
  std::string text;
  for (const NodeRecord& node : record.by_node) {
    for (const LinkChange& change : node.link_changes) {
      text += printable(link_notice(node.node, change)) + '\n';
    }
    for (const auto& [port, counters] : node.link_errors) {
      for (const auto& [counter, rise] : counters) {
        text +=
            printable(fmt::format("{} {}: {} rose by {}", node.node, port, counter, rise)) + '\n';
      }
    }
  }
  return text;
}

std::string earlier_story(const JobHistory& history) {
  Rows rows;
  for (const Record& run : std::span(history.runs).first(history.runs.size() - 1)) {
    rows.push_back(
        {format_local_time(run.started),
         fmt::format("earlier run on {}: {}, {}", run.nodes, name_of(run.fabric), run.basis)});
  }
  for (const Event& event : history.events) {
    rows.push_back(
        {format_local_time(event.time),
         fmt::format("{}{}{}{}: {}", event.observed ? "would " : "", name_of(event.event),
                     event.node.empty() ? "" : " ", event.node, event.reason)});
  }
  std::ranges::stable_sort(rows, {}, [](const auto& row) { return row[0]; });
  return table(rows);
}

}  // namespace

std::string job_history(const JobHistory& history, Colour colour) {
  const Record& record = history.runs.back();
  std::string text = verdict_line(record) + '\n';
  const bool has_nodes = record.node_count > 1 && !record.by_node.empty();
  for (const std::string& part :
       {summary_table(record), has_nodes ? node_table(record) : "", link_trouble(record),
        findings(record.findings, colour), earlier_story(history)}) {
    if (!part.empty()) text += '\n' + part;
  }
  return text;
}

}  // namespace ibguard::render
