#include "store/shares.hpp"

#include "store/json_rows.hpp"

namespace ibguard::store {
namespace {

// A run's prologs start together, but nodes may first have to power up, and clocks differ.
constexpr UnixTime kSameRunSeconds = 6 * 3600;
constexpr UnixTime kWaitForEpilogsSeconds = 30;
constexpr UnixTime kWaitWhileRunningSeconds = 15 * 60;

struct OpenRun {
  RunKey key = 0;
  bool complete = false;
  std::int64_t finished_nodes = 0;
};

Result<OpenRun> find_or_add_run(Database& database, const Share& share) {
  OpenRun run;
  const auto take = [&run](const Row& row) {
    run = {row.integer(0), row.integer(1) != 0, row.integer(2)};
  };
  IBGUARD_TRY(database.query(
      "SELECT id, state = 'complete', finished_nodes FROM runs "
      "WHERE job = ? AND restarts = ? AND uid = ? AND abs(started - ?) < ?",
      {share.run.job, share.run.restarts, share.uid, share.started, kSameRunSeconds}, take));
  if (run.key != 0) return run;
  IBGUARD_TRY(database.execute(
      "INSERT INTO runs (job, restarts, uid, node_count, started, ended) VALUES (?, ?, ?, ?, ?, ?)",
      {share.run.job, share.run.restarts, share.uid, share.node_count, share.started, share.time}));
  IBGUARD_TRY(database.query("SELECT last_insert_rowid(), 0, 0", {}, take));
  return run;
}

Status set_addresses(Database& database, const Share& share) {
  if (share.addresses.empty()) return {};
  const std::string list = dump_json(share.addresses);
  IBGUARD_TRY(
      database.execute("DELETE FROM node_addresses WHERE node = ? AND address NOT IN (SELECT value "
                       "FROM json_each(?))",
                       {share.node, list}));
  IBGUARD_TRY(
      database.execute("INSERT OR IGNORE INTO node_addresses SELECT value, ? FROM json_each(?)",
                       {share.node, list}));
  return {};
}

}  // namespace

Result<std::optional<RunKey>> add_share(Database& database, const Share& share, UnixTime now) {
  OpenRun run = IBGUARD_TRY(find_or_add_run(database, share));
  if (run.complete) return std::nullopt;
  const std::string body = dump_json(share);
  const std::int64_t kept = IBGUARD_TRY(database.execute(
      "INSERT INTO shares VALUES (?, ?, ?, ?, ?) ON CONFLICT (run, node) DO UPDATE "
      "SET sequence = excluded.sequence, last = excluded.last, body = excluded.body "
      "WHERE NOT last AND (excluded.last OR excluded.sequence > sequence)",
      {run.key, share.node, share.sequence, share.last, body}));
  if (kept == 0) return std::nullopt;

  IBGUARD_TRY(set_addresses(database, share));
  if (share.last) ++run.finished_nodes;
  const UnixTime wait = run.finished_nodes > 0 ? kWaitForEpilogsSeconds : kWaitWhileRunningSeconds;
  IBGUARD_TRY(database.execute(
      "UPDATE runs SET finished_nodes = ?, ended = max(ended, ?), settle_at = ? WHERE id = ?",
      {run.finished_nodes, share.time, now + wait, run.key}));
  if (run.finished_nodes < share.node_count) return std::nullopt;
  return run.key;
}

Result<std::vector<Share>> shares_of(Database& database, RunKey run) {
  return query_json<Share>(database, "SELECT body FROM shares WHERE run = ? ORDER BY node", {run});
}

Result<std::vector<std::string>> nodes_at_address(Database& database, const std::string& address) {
  std::vector<std::string> nodes;
  IBGUARD_TRY(database.query("SELECT node FROM node_addresses WHERE address = ?", {address},
                             [&nodes](const Row& row) { nodes.emplace_back(row.text(0)); }));
  return nodes;
}

}  // namespace ibguard::store
