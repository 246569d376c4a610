#include "store/actions.hpp"

#include "base/json.hpp"

namespace ibguard::store {
namespace {

Status change_rows(Database& database, std::string_view sql, Values values) {
  IBGUARD_TRY(database.execute(sql, values));
  return {};
}

template <class T>
Result<std::vector<T>> load_bodies(Database& database, std::string_view sql, Values values = {}) {
  std::vector<T> loaded;
  IBGUARD_TRY(database.query(sql, values, [&loaded](const Row& row) {
    if (auto value = parse_json_as<T>(row.text(0))) loaded.push_back(std::move(*value));
  }));
  return loaded;
}

}  // namespace

Status add_event(Database& database, const Event& event) {
  return change_rows(database,
                     "INSERT INTO events (time, kind, observed, node, job, restarts, code, body) "
                     "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                     {event.time, name_of(event.event), event.observed, event.node,
                      event.run ? Value(event.run->job) : Value(std::nullopt),
                      event.run ? Value(event.run->restarts) : Value(std::nullopt),
                      event.findings.empty() ? "" : event.findings.front().code, dump_json(event)});
}

Result<std::int64_t> count_drains(Database& database, const std::string& node, UnixTime since) {
  std::int64_t count = 0;
  IBGUARD_TRY(
      database.query("SELECT count(*) FROM events WHERE node = ? AND time >= ? AND kind = 'drain' "
                     "AND NOT observed",
                     {node, since}, [&count](const Row& row) { count = row.integer(0); }));
  return count;
}

Status save_drain(Database& database, const Drain& drain) {
  return change_rows(database, "REPLACE INTO drains VALUES (?, ?)", {drain.node, dump_json(drain)});
}

Status forget_drain(Database& database, const std::string& node) {
  return change_rows(database, "DELETE FROM drains WHERE node = ?", {node});
}

Result<std::optional<Drain>> load_drain(Database& database, const std::string& node) {
  const auto found =
      IBGUARD_TRY(load_bodies<Drain>(database, "SELECT body FROM drains WHERE node = ?", {node}));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

Status save_moved_job(Database& database, const MovedJob& job) {
  return change_rows(database, "REPLACE INTO moved_jobs VALUES (?, ?)",
                     {job.refused.job, dump_json(job)});
}

Status forget_moved_job(Database& database, std::uint32_t job) {
  return change_rows(database, "DELETE FROM moved_jobs WHERE job = ?", {job});
}

Result<std::vector<MovedJob>> load_moved_jobs(Database& database) {
  return load_bodies<MovedJob>(database, "SELECT body FROM moved_jobs");
}

}  // namespace ibguard::store
