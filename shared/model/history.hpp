#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/baseline.hpp"

namespace ibguard {

// A counter rose at some time between two checks.
struct Rise {
  std::string counter;
  UnixTime from = 0;
  UnixTime to = 0;
  std::uint64_t amount = 0;

  bool operator==(const Rise&) const = default;
};
IBGUARD_DECLARE_JSON(Rise);

struct PortHistory {
  PortIdentity id;
  bool up = false;
  bool up_this_boot = false;
  double rate_gbps = 0;
  UnixTime steady_since = 0;  // up at this rate
  Counters counters;
  bool counters_unreadable = false;  // until the next boot
  std::vector<Rise> rises;

  bool operator==(const PortHistory&) const = default;
};
IBGUARD_DECLARE_JSON(PortHistory);

// What a node remembers between checks, beside its baseline.
struct History {
  std::string boot_id;
  std::int64_t sampled_ms = 0;
  std::vector<PortHistory> ports;
  std::map<std::string, bool> management_slots;
  bool baseline_fetched = false;  // since this boot
  UnixTime fetch_failed = 0;
  std::optional<Outfit> like_nodes;  // what most of them had at that fetch

  bool operator==(const History&) const = default;
};
IBGUARD_DECLARE_JSON(History);

struct NodeMemory {
  std::optional<Baseline> baseline;
  History history;

  bool operator==(const NodeMemory&) const = default;
};

}  // namespace ibguard
