#include "store/reports.hpp"

#include "base/hostlist.hpp"

namespace ibguard::store {

Status for_each_run(Database& database, Period period,
                    const std::function<void(const RunSummary&)>& on_run) {
  return database.query(
      "SELECT started, ended, node_count, uid, fabric, program, cause FROM runs "
      "WHERE ended BETWEEN ? AND ? AND state != 'running' AND NOT refused",
      {period.since, period.until}, [&on_run](const Row& row) {
        on_run({row.integer(0), row.integer(1), static_cast<std::uint32_t>(row.integer(2)),
                static_cast<std::uint32_t>(row.integer(3)),
                enum_from_name<Fabric>(row.text(4)).value_or(Fabric::unknown), row.text(5),
                row.text(6)});
      });
}

Result<std::vector<ActionCount>> count_actions(Database& database, Period period, bool observed) {
  std::vector<ActionCount> counts;
  IBGUARD_TRY(database.query(
      "SELECT kind, code, count(*), ifnull(group_concat(DISTINCT node), '') FROM events "
      "WHERE time BETWEEN ? AND ? AND observed = ? AND (observed OR kind = 'drain') "
      "GROUP BY kind, code ORDER BY 3 DESC, 1, 2",
      {period.since, period.until, observed}, [&counts](const Row& row) {
        const auto kind = enum_from_name<EventKind>(row.text(0));
        if (!kind) return;
        const auto nodes = split(row.text(3), ",");
        counts.push_back(
            {*kind, std::string(row.text(1)), static_cast<std::uint64_t>(row.integer(2)),
             HostList::compress(std::vector<std::string>(nodes.begin(), nodes.end()))});
      }));
  return counts;
}

Result<std::vector<PortTrouble>> worst_ports(Database& database, Period period, size_t count) {
  // Jobs that share a node see the same errors, so rises are not summed. In SQLite, `counter` comes
  // from the row that has the maximum.
  std::vector<PortTrouble> ports;
  IBGUARD_TRY(database.query(
      "SELECT node, port, count(DISTINCT run), counter, max(rise) "
      "FROM link_errors CROSS JOIN runs ON id = run WHERE ended BETWEEN ? AND ? "
      "GROUP BY node, port ORDER BY 3 DESC, 5 DESC, 1, 2 LIMIT ?",
      {period.since, period.until, count}, [&ports](const Row& row) {
        ports.push_back({std::string(row.text(0)), std::string(row.text(1)),
                         static_cast<std::uint64_t>(row.integer(2)), std::string(row.text(3)),
                         static_cast<std::uint64_t>(row.integer(4))});
      }));
  return ports;
}

}  // namespace ibguard::store
