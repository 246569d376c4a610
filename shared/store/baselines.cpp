#include "store/baselines.hpp"

#include "base/json.hpp"

namespace ibguard::store {
namespace {

// A row that does not parse counts as absent, so that the node's next offer replaces it.
Result<std::map<std::string, Baseline>> select_baselines(Database& database, std::string_view sql,
                                                         Values values) {
  std::map<std::string, Baseline> baselines;
  IBGUARD_TRY(database.query(sql, values, [&](const Row& row) {
    if (auto baseline = parse_json_as<Baseline>(row.text(1))) {
      baselines.emplace(row.text(0), std::move(*baseline));
    }
  }));
  return baselines;
}

}  // namespace

Status offer_baseline(Database& database, const std::string& node, Baseline baseline) {
  return database.transaction([&]() -> Status {
    const auto stored = IBGUARD_TRY(load_baseline(database, node));
    if (stored && !baseline.supersedes(*stored)) return {};
    baseline.provisional = false;
    const Outfit outfit = outfit_of(baseline);
    IBGUARD_TRY(database.execute(
        "INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)",
        {node, adapter_class(baseline), outfit.ports, outfit.min_rate_gbps, dump_json(baseline)}));
    return {};
  });
}

Result<std::optional<Baseline>> load_baseline(Database& database, const std::string& node) {
  const auto found = IBGUARD_TRY(
      select_baselines(database, "SELECT node, body FROM baselines WHERE node = ?", {node}));
  return found.empty() ? std::nullopt : std::optional(found.begin()->second);
}

Result<std::map<std::string, Baseline>> all_baselines(Database& database) {
  return select_baselines(database, "SELECT node, body FROM baselines", {});
}

Result<std::optional<Outfit>> usual_outfit(Database& database, const std::string& adapter_class) {
  std::optional<Outfit> usual;
  IBGUARD_TRY(database.query(
      "SELECT ports, min_rate_gbps FROM baselines WHERE adapter_class = ?1 "
      "GROUP BY ports, min_rate_gbps "
      "HAVING 2 * count(*) > (SELECT count(*) FROM baselines WHERE adapter_class = ?1)",
      {adapter_class}, [&](const Row& row) {
        usual = Outfit{static_cast<int>(row.integer(0)), row.real(1)};
      }));
  return usual;
}

Result<std::map<std::string, std::string>> adapter_classes(Database& database) {
  std::map<std::string, std::string> classes;
  IBGUARD_TRY(database.query("SELECT node, adapter_class FROM baselines", {},
                             [&](const Row& row) { classes.emplace(row.text(0), row.text(1)); }));
  return classes;
}

Result<std::map<std::string, std::vector<ComputePort>>> baseline_ports(Database& database) {
  const auto baselines = IBGUARD_TRY(all_baselines(database));
  std::map<std::string, std::vector<ComputePort>> ports;
  for (const auto& [node, baseline] : baselines) ports[node] = compute_ports_of(baseline);
  return ports;
}

}  // namespace ibguard::store
