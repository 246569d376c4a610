#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"
#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::flows {

struct MeterRequest {
  std::uint32_t job = 0;
  std::string job_name;
  int pid = 0;                      // any process of the step
  bool has_output = true;           // the extern step has none
  bool announces_fallback = false;  // one node speaks for the step
  bool stops_fallback = false;
};
IBGUARD_DECLARE_JSON(MeterRequest);

// Holds the request, which on the command line would show the job's name to every user.
inline constexpr const char* kMeterRequestVariable = "IBGUARD_METER";

// The meter's lines to the plugin start with one of these. `stop` and `notice` have text after it.
enum class MeterWord { ready, notice, stop, done };
IBGUARD_ENUM_NAMES(MeterWord, "ready", "notice", "stop", "done")

struct MeterChannel {
  std::function<void(MeterWord, std::string_view text)> say;
  std::function<bool(Duration)> wait_for_end;  // true once the step is over
};

// Measures a step until it ends, adding to the job's usage as it goes, since Slurm may kill the
// meter along with the step.
Status meter_step(const MeterRequest& request, const MeterChannel& channel);

// For a meter that did not reach `done`: sends on what it saved. A `problem` says that it never
// ran.
Status salvage_meter(std::uint32_t job, const std::string& problem);

}  // namespace ibguard::flows
