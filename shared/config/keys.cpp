#include "config/keys.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "config/values.hpp"
#include "model/catalogue.hpp"

namespace ibguard::config {
namespace {

constexpr Duration kYear = 24h * 365;

struct Key {
  std::string_view name;
  std::function<Status(const toml::node&)> read;
  bool is_table = false;  // whose errors already have their line
};

Key key(std::string_view name, auto& target, auto convert, auto... limits) {
  return {name, [&target, convert, limits...](const toml::node& value) -> Status {
            target = IBGUARD_TRY(convert(value, limits...));
            return {};
          }};
}

std::string spelled_with(char separator, std::string_view name) {
  std::string spelled = to_lower(name);
  std::ranges::replace_if(
      spelled, [](char c) { return c == '-' || c == '_'; }, separator);
  return spelled;
}

tl::unexpected<Error> fail_at(const toml::key& name, std::string_view message) {
  return fail("{}: {}: {}", name.source().begin.line, printable(name.str(), 64), message);
}

Status read_table(const toml::node& node, std::string_view place, const std::vector<Key>& keys) {
  if (!node.is_table()) {
    return fail("{}: write {} on a line of its own, with its keys below", node.source().begin.line,
                place);
  }
  std::set<std::string> seen;
  for (const auto& [name, value] : *node.as_table()) {
    const std::string spelled = spelled_with('_', name.str());
    const auto known = std::ranges::find(keys, spelled, &Key::name);
    if (known == keys.end()) {
      std::vector<std::string_view> names;
      std::ranges::transform(keys, std::back_inserter(names), &Key::name);
      return fail_at(name, fmt::format("unknown key; {} takes {}", place, fmt::join(names, ", ")));
    }
    if (!seen.insert(spelled).second) return fail_at(name, "given twice");
    Status read = known->read(value);
    if (!read) return known->is_table ? read : fail_at(name, read.error().message);
  }
  return {};
}

Key section(std::string_view name, std::vector<Key> keys) {
  return {name,
          [name, keys = std::move(keys)](const toml::node& value) {
            return read_table(value, fmt::format("[{}]", name), keys);
          },
          true};
}

Result<std::map<std::string, std::string>> as_rails(const toml::node& value) {
  if (!value.is_table()) return fail(R"(write it like {{ mlx5_0 = "a", mlx5_1 = "b" }})");
  std::map<std::string, std::string> rails;
  for (const auto& [port, rail] : *value.as_table()) {
    rails[std::string(port.str())] = IBGUARD_TRY(as_text(rail));
  }
  return rails;
}

Result<std::vector<RdmaFabric>> as_fabrics(const toml::node& value) {
  std::vector<RdmaFabric> fabrics;
  const auto words = IBGUARD_TRY(as_words(value));
  fabrics.reserve(words.size());
  for (const std::string& word : words)
    fabrics.push_back(IBGUARD_TRY(enum_named<RdmaFabric>(word)));
  if (fabrics.empty()) return fail("with no fabric, no --require-ib job could ever run");
  return fabrics;
}

Status read_profile(const toml::node& table, NodeProfile& profile) {
  IBGUARD_TRY(read_table(
      table, "[[nodes]]",
      {key("match", profile.match, as_hosts), key("mode", profile.mode, as_enum<Mode>),
       key("ports", profile.ports, as_integer, 0, 1024), key("min_rate", profile.min_rate, as_rate),
       key("link_layer", profile.link_layer, as_link_layer),
       key("pcie", profile.pcie, as_pcie_link), key("ipoib", profile.ipoib, as_bool),
       key("devices", profile.devices, as_port_names),
       key("compute", profile.compute, as_port_names),
       key("storage", profile.storage, as_port_names), key("ignore", profile.ignore, as_port_names),
       key("rails", profile.rails, as_rails)}));
  std::set<std::string> with_role;
  for (const auto& list : {profile.compute, profile.storage, profile.ignore}) {
    if (!list) continue;
    for (const std::string& name : std::set(list->begin(), list->end())) {
      if (with_role.insert(name).second) continue;
      return fail("{}: this profile gives {} two roles", table.source().begin.line, name);
    }
  }
  return {};
}

Status read_profiles(const toml::node& value, std::vector<NodeProfile>& profiles) {
  if (!value.is_array()) return read_profile(value, profiles.emplace_back());
  for (const toml::node& table : *value.as_array()) {
    IBGUARD_TRY(read_profile(table, profiles.emplace_back()));
  }
  return {};
}

Result<Severity> as_severity(const toml::node& value) {
  const std::string text = to_lower(IBGUARD_TRY(as_text(value)));
  if (text == "note") return Severity::note;
  if (text == "warn" || text == "warning") return Severity::warn;
  if (text == "fail") return Severity::fail;
  return fail("'{}' is not one of note, warn, fail", printable(text, 64));
}

Status read_severities(const toml::node& value, std::map<std::string, Severity>& severities) {
  if (!value.is_table()) return read_table(value, "[severity]", {});
  for (const auto& [name, chosen] : *value.as_table()) {
    const FindingKind* kind = find_finding_kind(spelled_with('-', name.str()));
    if (kind == nullptr) return fail_at(name, "no finding has this code; see findings.md");
    const auto severity = as_severity(chosen);
    if (!severity) return fail_at(name, severity.error().message);
    if (kind->fault == Fault::ibguard && *severity == Severity::fail) {
      return fail_at(name, "ibguard's own trouble never fails a node or a job");
    }
    if (!severities.emplace(kind->code, *severity).second) return fail_at(name, "given twice");
  }
  return {};
}

Result<std::uint16_t> as_tcp_port(const toml::node& value) {
  return static_cast<std::uint16_t>(IBGUARD_TRY(as_integer(value, 1, 65535)));
}

}  // namespace

Result<Config> read_keys(const toml::table& file) {
  Config config;
  IBGUARD_TRY(read_table(
      file, "the top of the file",
      {key("mode", config.mode, as_enum<Mode>),
       key("deadline", config.deadline, as_duration, 1s, 10min),
       key("require_ib_fabrics", config.require_ib_fabrics, as_fabrics),
       section("check",
               {key("boot_grace", config.check.boot_grace, as_duration, 0s, 24h),
                key("adopt_after", config.check.adopt_after, as_duration, 0s, kYear),
                key("min_memlock", config.check.min_memlock, as_bytes),
                key("max_flaps_per_hour", config.check.max_flaps_per_hour, as_integer, 1, 10000)}),
       section("daemons", {key("controller", config.daemons.controller, as_host),
                           key("controller_port", config.daemons.controller_port, as_tcp_port),
                           key("node_port", config.daemons.node_port, as_tcp_port)}),
       section("actions",
               {key("drain_cap_percent", config.actions.drain_cap_percent, as_integer, 0, 100),
                key("command", config.actions.command, as_command)}),
       section("pair", {key("service_level", config.pair.service_level, as_integer, 0, 15),
                        key("traffic_class", config.pair.traffic_class, as_integer, 0, 255)}),
       section("patrol", {key("passes", config.patrol.passes, as_integer, 1, 1000),
                          key("sustained_for", config.patrol.sustained_for, as_duration, 0s, kYear),
                          key("command", config.patrol.command, as_command)}),
       section("records",
               {key("accounting_field", config.records.accounting_field, as_enum<AccountingField>),
                key("retention", config.records.retention, as_duration, 1s, kYear * 100),
                key("metrics_file", config.records.metrics_file, as_path)}),
       {"severity",
        [&](const toml::node& value) { return read_severities(value, config.severity); }, true},
       {"nodes", [&](const toml::node& value) { return read_profiles(value, config.nodes); },
        true}}));
  return config;
}

}  // namespace ibguard::config
