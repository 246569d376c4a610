#include "store/records.hpp"

#include "store/json_rows.hpp"

namespace ibguard::store {
namespace {

constexpr int kRunsPerCall = 500;

Result<std::vector<RunRow>> select_runs(Database& database, std::string_view condition,
                                        std::int64_t value) {
  std::vector<RunRow> runs;
  const std::string sql = fmt::format(
      "SELECT id, job, restarts, uid, ended, fabric, finished_nodes > 0, EXISTS (SELECT 1 FROM "
      "runs "
      "later WHERE later.job = runs.job AND later.restarts > runs.restarts AND later.ended >= "
      "runs.started) FROM runs WHERE {} LIMIT {}",
      condition, kRunsPerCall);
  IBGUARD_TRY(database.query(sql, {value}, [&runs](const Row& row) {
    const auto number = [&row](int column) {
      return static_cast<std::uint32_t>(row.integer(column));
    };
    runs.push_back({row.integer(0),
                    {number(1), number(2)},
                    number(3),
                    row.integer(4),
                    enum_from_name<Fabric>(row.text(5)).value_or(Fabric::unknown),
                    number(6) != 0,
                    number(7) != 0});
  }));
  return runs;
}

Status save_link_errors(Database& database, RunKey run, const NodeRecord& node) {
  for (const auto& [port, counters] : node.link_errors) {
    for (const auto& [counter, rise] : counters) {
      IBGUARD_TRY(database.execute("INSERT OR REPLACE INTO link_errors VALUES (?, ?, ?, ?, ?)",
                                   {run, node.node, port, counter, rise}));
    }
  }
  return {};
}

}  // namespace

Result<std::vector<RunRow>> runs_of_job(Database& database, std::uint32_t job) {
  auto runs =
      IBGUARD_TRY(select_runs(database, "job = ? ORDER BY started DESC, restarts DESC", job));
  std::ranges::reverse(runs);
  return runs;
}

Result<std::vector<RunRow>> runs_to_settle(Database& database, UnixTime now) {
  return select_runs(database, "settle_at <= ? ORDER BY settle_at", now);
}

Result<std::vector<RunRow>> runs_to_account(Database& database, UnixTime now) {
  return select_runs(database, "account_at <= ? ORDER BY account_at", now);
}

Status save_record(Database& database, RunKey run, const Record& record, UnixTime now) {
  const std::string body = dump_json(record);
  IBGUARD_TRY(database.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", {run, body}));
  IBGUARD_TRY(database.execute(
      "UPDATE runs SET account_at = iif(state = 'running' OR fabric != ?2, ?8, account_at), "
      "state = ?1, fabric = ?2, refused = ?3, program = ?4, cause = ?5, started = ?6, ended = ?7, "
      "settle_at = NULL WHERE id = ?9",
      {name_of(record.state), name_of(record.fabric), record.refused, record.program, record.cause,
       record.started, record.ended, now, run}));
  for (const NodeRecord& node : record.by_node) IBGUARD_TRY(save_link_errors(database, run, node));
  if (record.state == RunState::complete) {
    IBGUARD_TRY(database.execute("DELETE FROM shares WHERE run = ?", {run}));
  }
  return {};
}

Result<std::optional<Record>> settled_record(Database& database, RunKey run) {
  auto records = IBGUARD_TRY(query_json<Record>(
      database,
      "SELECT body FROM records JOIN runs ON id = run WHERE run = ? AND settle_at IS NULL", {run}));
  if (records.empty()) return std::nullopt;
  return std::move(records.front());
}

Status postpone_settling(Database& database, RunKey run, UnixTime until) {
  IBGUARD_TRY(database.execute("UPDATE runs SET settle_at = ? WHERE id = ? AND finished_nodes = 0",
                               {until, run}));
  return {};
}

Status set_accounting_time(Database& database, const RunRow& run, std::optional<UnixTime> time) {
  IBGUARD_TRY(
      database.execute("UPDATE runs SET account_at = ? WHERE id = ? AND fabric = ?",
                       {time ? Value(*time) : Value(std::nullopt), run.key, name_of(run.fabric)}));
  return {};
}

Result<std::vector<Event>> events_of_job(Database& database, std::uint32_t job, UnixTime since) {
  return query_json<Event>(
      database, "SELECT body FROM events WHERE job = ? AND time >= ? ORDER BY id", {job, since});
}

Result<bool> prune_before(Database& database, UnixTime time) {
  // A run that is still waiting to settle may be a long job that is still running.
  const auto runs = IBGUARD_TRY(select_runs(database, "ended < ? AND settle_at IS NULL", time));
  std::int64_t events = 0;
  const Status stored = database.transaction([&]() -> Status {
    for (const RunRow& run : runs) {
      for (const char* sql :
           {"DELETE FROM records WHERE run = ?", "DELETE FROM shares WHERE run = ?",
            "DELETE FROM link_errors WHERE run = ?", "DELETE FROM runs WHERE id = ?"}) {
        IBGUARD_TRY(database.execute(sql, {run.key}));
      }
    }
    events = IBGUARD_TRY(database.execute(
        "DELETE FROM events WHERE id IN (SELECT id FROM events WHERE time < ? LIMIT ?)",
        {time, kRunsPerCall}));
    return {};
  });
  IBGUARD_TRY(stored);
  return runs.size() == kRunsPerCall || events == kRunsPerCall;
}

}  // namespace ibguard::store
