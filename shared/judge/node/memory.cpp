#include "judge/node/memory.hpp"

#include <algorithm>

#include "judge/node/expectation.hpp"
#include "judge/node/identity.hpp"

namespace ibguard::judge {
namespace {

constexpr std::int64_t kStampIntervalMs = 60'000;

// Rises within a minute are one entry, which bounds the history of a port that errs all the time.
void add_rise(std::vector<Rise>& rises, Rise rise) {
  if (rise.amount == 0) return;
  const auto recent = std::ranges::find_if(rises, [&](const Rise& earlier) {
    return earlier.counter == rise.counter && rise.to - earlier.from < 60;
  });
  if (recent == rises.end()) {
    rises.push_back(std::move(rise));
  } else {
    recent->to = std::max(recent->to, rise.to);
    recent->amount += rise.amount;
  }
}

struct Sampling {
  UnixTime from;
  UnixTime to;
  // Another check read the node while we did, so its values may be newer than ours.
  bool overlaps;
};

void record_counters(PortHistory& past, const PortSnapshot& port, Sampling sampling) {
  Counters risen;
  for (const auto& [name, value] : port.counters) {
    const auto [stored, is_first] = past.counters.emplace(name, value);
    if (is_first || (value < stored->second && sampling.overlaps)) continue;
    risen[name] = value >= stored->second ? value - stored->second : value;  // else it was reset
    stored->second = value;
  }
  // A link seen down and up again has flapped, even if its counter is full or missing.
  const bool came_back = past.up_this_boot && !past.up && port.usable() && !sampling.overlaps;
  const std::uint64_t flaps = std::max<std::uint64_t>(risen[kLinkDowned], came_back ? 1 : 0);
  if (flaps > 0) {
    // Losing a link makes errors of its own.
    risen = {{kLinkDowned, flaps}};
    past.steady_since = sampling.to;
  }
  for (const auto& [name, amount] : risen) {
    add_rise(past.rises, {name, std::min(sampling.from, sampling.to), sampling.to, amount});
  }
}

PortHistory advance_port(PortHistory past, const PortSnapshot& port, Sampling sampling) {
  if (past.id.guid != port.id.guid) past = {};  // another card
  past.id = port.id;
  std::erase_if(past.rises,
                [&](const Rise& rise) { return std::abs(sampling.to - rise.to) > kRiseWindow; });
  if (port.state.empty()) return past;

  record_counters(past, port, sampling);
  if (port.usable()) {
    if (!past.up || past.rate_gbps != port.rate_gbps) past.steady_since = sampling.to;
    past.rate_gbps = port.rate_gbps;
    past.counters_unreadable = port.counters.empty() && past.counters.empty();
    past.up_this_boot = true;
  }
  if (!sampling.overlaps || past.steady_since == sampling.to) past.up = port.usable();
  return past;
}

bool belongs_in_baseline(const PortSnapshot& port) {
  return port.usable() && port.role != PortRole::ignore;
}

BaselinePort as_baseline_port(const PortSnapshot& port) {
  return {port.id,    port.fabric, port.role == PortRole::compute,
          port.model, port.driver, port.rate_gbps,
          port.lanes, port.pcie};
}

// A first sight in the middle of a boot, or with files unread, would leave ports out.
bool is_settled(const NodeSnapshot& snapshot, const Config::Check& limits) {
  const bool booting = snapshot.uptime && *snapshot.uptime < limits.boot_grace;
  if (booting && !snapshot.silent_adapters.empty()) return false;
  return snapshot.unreadable_devices.empty() &&
         std::ranges::none_of(snapshot.ports, [&](const PortSnapshot& port) {
           return port.role != PortRole::ignore && is_training(port, nullptr, snapshot, limits);
         });
}

void raise_baseline_port(BaselinePort& known, const PortSnapshot& port, bool proven) {
  if (known.id.link_layer != port.id.link_layer) return;
  BaselinePort raised = as_baseline_port(port);
  if (!proven || port.rate_gbps <= known.rate_gbps) {
    raised.rate_gbps = known.rate_gbps;
    raised.lanes = known.lanes;
  }
  if (!proven || !port.pcie.known() || port.pcie.data_rate_gbps() <= known.pcie.data_rate_gbps()) {
    raised.pcie = known.pcie;
  }
  known = raised;
}

}  // namespace

Baseline baseline_of(const NodeSnapshot& snapshot) {
  Baseline baseline;
  for (const PortSnapshot& port : snapshot.ports) {
    if (belongs_in_baseline(port)) baseline.ports.push_back(as_baseline_port(port));
  }
  return baseline;
}

History at_boot(History history, const std::string& boot_id) {
  if (history.boot_id == boot_id) return history;
  History fresh{.boot_id = boot_id, .ports = std::move(history.ports)};
  for (PortHistory& port : fresh.ports) {
    // A boot drops the link, and may or may not clear the counters: count afresh.
    port.counters.clear();
    port.counters_unreadable = port.up_this_boot = false;
  }
  return fresh;
}

History advance_history(History history, const NodeSnapshot& snapshot) {
  const std::int64_t age_ms = snapshot.started_ms - history.sampled_ms;
  const Sampling sampling{history.sampled_ms / 1000, snapshot.time(),
                          age_ms < 0 && age_ms > -kStampIntervalMs};
  const auto matches = match_ports(snapshot.ports, history.ports);
  std::vector<PortHistory> ports;
  for (size_t i = 0; i < snapshot.ports.size(); ++i) {
    if (snapshot.ports[i].role == PortRole::ignore) continue;
    const PortHistory* past = matched(history.ports, matches[i]);
    ports.push_back(
        advance_port(past != nullptr ? *past : PortHistory{}, snapshot.ports[i], sampling));
  }
  // A device that is gone has still been up in this boot, and gets no grace if it returns down.
  for (size_t i = 0; i < history.ports.size(); ++i) {
    if (!history.ports[i].up_this_boot || std::ranges::count(matches, i) > 0) continue;
    ports.push_back(history.ports[i]);
    ports.back().up = false;
  }
  if (ports != history.ports || std::abs(age_ms) >= kStampIntervalMs) {
    history.sampled_ms = sampling.overlaps ? std::max(history.sampled_ms, snapshot.finished_ms)
                                           : snapshot.finished_ms;
  }
  history.ports = std::move(ports);
  history.management_slots = snapshot.management_slots;
  return history;
}

std::optional<Baseline> advance_baseline(const NodeMemory& memory, const NodeSnapshot& snapshot,
                                         const Config::Check& limits) {
  if (!memory.baseline) {
    return is_settled(snapshot, limits) ? std::optional(baseline_of(snapshot)) : std::nullopt;
  }
  Baseline baseline = *memory.baseline;
  const auto in_baseline = match_ports(snapshot.ports, baseline.ports);
  const auto in_history = match_ports(snapshot.ports, memory.history.ports);
  for (size_t i = 0; i < snapshot.ports.size(); ++i) {
    const PortSnapshot& port = snapshot.ports[i];
    const PortHistory* past = matched(memory.history.ports, in_history[i]);
    if (!belongs_in_baseline(port) || past == nullptr) continue;

    const bool proven =
        std::chrono::seconds(snapshot.time() - past->steady_since) >= limits.adopt_after;
    if (BaselinePort* known = matched(baseline.ports, in_baseline[i])) {
      raise_baseline_port(*known, port, proven);
    } else if (proven) {
      baseline.ports.push_back(as_baseline_port(port));
    }
  }
  if (baseline != memory.baseline) ++baseline.revision;
  return baseline;
}

NodeMemory accept_hardware(NodeMemory memory, const NodeSnapshot& snapshot) {
  Baseline baseline = baseline_of(snapshot);
  baseline.provisional = false;
  baseline.accepted =
      std::max(snapshot.time(), memory.baseline ? memory.baseline->accepted + 1 : 0);
  for (const PortSnapshot& port : snapshot.ports) {
    if (!port.usable() && port.role != PortRole::ignore) baseline.spares.push_back(port.id);
  }
  memory.baseline = std::move(baseline);
  for (PortHistory& port : memory.history.ports) port.rises.clear();
  return memory;
}

}  // namespace ibguard::judge
