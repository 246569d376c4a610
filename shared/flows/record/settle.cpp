#include "flows/record/settle.hpp"

#include "judge/record/record.hpp"
#include "os/log.hpp"

namespace ibguard::flows {
namespace {

constexpr UnixTime kLookAgainSeconds = 15 * 60;

}  // namespace

judge::IsPeer peers_among(store::Database& database, const std::string& nodes) {
  return [&database, hosts = HostList::parse(nodes).value_or(HostList()),
          known = std::map<std::string, bool>()](const std::string& address) mutable {
    const auto [entry, added] = known.try_emplace(address);
    if (added) {
      const auto owners = store::nodes_at_address(database, address);
      entry->second = owners && std::ranges::any_of(*owners, [&hosts](const std::string& node) {
                        return hosts.contains(node);
                      });
    }
    return entry->second;
  };
}

Status settle_run(store::Database& database, store::RunKey run, UnixTime now) {
  const std::vector<Share> shares = IBGUARD_TRY(store::shares_of(database, run));
  if (shares.empty()) return {};  // completed meanwhile
  const Record record =
      judge::build_record(shares, peers_among(database, shares.front().nodes), /*ended=*/true);
  return store::save_record(database, run, record, now);
}

Status settle_overdue_runs(store::Database& database, UnixTime now,
                           const ListRunningJobs& running) {
  std::optional<Result<std::set<std::uint32_t>>> jobs;
  for (const store::RunRow& run : IBGUARD_TRY(store::runs_to_settle(database, now))) {
    // Silence alone may be an allocation that runs no step; only Slurm knows.
    if (!run.any_node_finished && !run.rerun) {
      if (!jobs) jobs = running();
      if (!*jobs || (*jobs)->contains(run.run.job)) {
        IBGUARD_TRY(store::postpone_settling(database, run.key, now + kLookAgainSeconds));
        continue;
      }
    }
    const Status settled = database.transaction([&] { return settle_run(database, run.key, now); });
    if (!settled) log::error("job {}: {}", run.run.job, settled.error().message);
  }
  return {};
}

}  // namespace ibguard::flows
