#pragma once

#include <array>
#include <compare>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"
#include "model/job.hpp"

namespace ibguard {

// Only a patient test, with its generous timeouts, counts against anyone. A deep one measures.
enum class Effort { quick, patient, deep };
IBGUARD_ENUM_NAMES(Effort, "quick", "patient", "deep")

inline Effort effort_for(CheckDepth depth) {
  return depth == CheckDepth::deep ? Effort::deep : Effort::quick;
}

// The first node sends and reads back; the second only lends a buffer.
struct PairRequest {
  std::array<std::string, 2> nodes;
  Effort effort = Effort::quick;

  auto operator<=>(const PairRequest&) const = default;
};

enum class Outcome { inconclusive, passed, unreachable, large_lost, corrupt, unaddressable };
IBGUARD_ENUM_NAMES(Outcome, "inconclusive", "passed", "unreachable", "large-packets-lost",
                   "corrupt", "unaddressable")

inline bool is_failure(Outcome outcome) {
  return outcome == Outcome::unreachable || outcome == Outcome::large_lost ||
         outcome == Outcome::corrupt;
}

struct Speed {
  double gbps = 0;  // in the slower direction
  double round_trip_us = 0;
};
IBGUARD_DECLARE_JSON(Speed);

struct Transfer {
  Outcome outcome = Outcome::inconclusive;
  std::string detail;
  std::optional<Speed> speed;
};
IBGUARD_DECLARE_JSON(Transfer);

// Settings on which two ports differ, in words; empty where they agree.
struct Mismatches {
  std::string mtu;
  std::string partition;
  std::string gid;
};

struct RailResult {
  std::array<std::string, 2> ports;
  Transfer transfer;
  bool guessed = false;  // nothing proves that these two ports should reach each other
  std::string subnets;   // both, if they differ
  double link_gbps = 0;  // the slower port's; 0 for a software device, whose rate means nothing
  Mismatches mismatches;

  bool passed() const { return transfer.outcome == Outcome::passed; }
  bool failed() const { return is_failure(transfer.outcome); }
  bool routed() const { return !subnets.empty(); }
};

// Why an end took no part. `silent` is a timeout; `trouble` is any other error of ours.
enum class Absence { none, silent, trouble, no_port, without_rc };

struct EndState {
  Absence absence = Absence::none;
  std::string reason;
};

struct PairResult {
  PairRequest request;
  std::array<EndState, 2> ends;
  std::vector<RailResult> rails;
  std::string no_shared_rail;  // what each end has, if both have ports and none could be paired

  bool any_passed() const;
  bool any_failed() const;
  bool conclusive() const;  // about at least one rail
  std::string why_inconclusive() const;
};

// Runs all these tests at once, and returns their results in the same order.
using TestPairs = std::function<std::vector<PairResult>(const std::vector<PairRequest>&)>;

}  // namespace ibguard
