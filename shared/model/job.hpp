#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "model/compute_port.hpp"
#include "model/config.hpp"
#include "model/finding.hpp"

namespace ibguard {

enum class CheckDepth { quick, deep };
IBGUARD_ENUM_NAMES(CheckDepth, "quick", "deep")

enum class Fallback { warn, stop };
IBGUARD_ENUM_NAMES(Fallback, "warn", "stop")

// What the user asked for. It comes from the client, so it may only tighten checks.
struct JobOptions {
  bool require_ib = false;
  double min_rate_gbps = 0;
  CheckDepth check = CheckDepth::quick;
  Fallback fallback = Fallback::warn;
};
IBGUARD_DECLARE_JSON(JobOptions);

// The plugin sets these in the job-control environment; the prolog sees them with "SPANK_" before.
inline constexpr const char* kRequireIbVariable = "IBGUARD_REQUIRE_IB";  // "1"
inline constexpr const char* kMinRateVariable = "IBGUARD_MIN_RATE";      // Gb/s
inline constexpr const char* kCheckVariable = "IBGUARD_CHECK";
inline constexpr const char* kFallbackVariable = "IBGUARD_FALLBACK";

// One run of a job. `restarts` is the count that the run's prolog saw.
struct RunId {
  std::uint32_t job = 0;
  std::uint32_t restarts = 0;

  auto operator<=>(const RunId&) const = default;
};
IBGUARD_DECLARE_JSON(RunId);

// What the prolog knows of a run on its node, and leaves for the plugin and the epilog.
struct RunNote {
  RunId run;
  std::uint32_t uid = 0;
  std::string partition;
  std::string node;
  std::string nodes;  // the job's host list
  std::uint32_t node_count = 1;
  UnixTime started = 0;
  JobOptions options;
  Mode mode = Mode::enforce;
  std::vector<ComputePort> ports;
  PortCounters error_counters;  // at the start
  std::vector<Finding> findings;
  std::vector<std::string> notices;  // lines for the job's output
  std::string partner;               // empty if no pair was tested
  bool unchecked = false;            // ibguard itself failed
  bool refused = false;              // requeued or cancelled before its script
};
IBGUARD_DECLARE_JSON(RunNote);

}  // namespace ibguard
