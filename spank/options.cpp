#include "options.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/units.hpp"
#include "flows/run_note.hpp"

namespace ibguard::spank {
namespace {

enum OptionId { kRequireIb, kCheck, kFallback };

JobOptions given_options;

template <NamedEnum Enum>
Status choose(Enum& choice, std::string_view text) {
  const auto parsed = enum_from_name<Enum>(trim(text));
  if (!parsed) {
    return fail("'{}' is not one of {}", printable(text, 40), fmt::join(enum_names(Enum{}), ", "));
  }
  choice = *parsed;
  return {};
}

Status take_option(int id, std::string_view text) {
  if (id == kCheck) return choose(given_options.check, text);
  if (id == kFallback) return choose(given_options.fallback, text);
  // An inner srun inherits an option without a value as "(null)".
  if (!text.empty() && text != "(null)") {
    given_options.min_rate_gbps = IBGUARD_TRY(parse_rate_gbps(text));
  }
  given_options.require_ib = true;
  return {};
}

int on_option(int id, const char* text, int remote);

spank_option describe_option(const char* name, const char* value, const char* usage, OptionId id) {
  constexpr int kRequiredValue = 1;
  constexpr int kOptionalValue = 2;
  return {const_cast<char*>(name),
          const_cast<char*>(value),
          const_cast<char*>(usage),
          id == kRequireIb ? kOptionalValue : kRequiredValue,
          id,
          on_option};
}

std::array job_options = {
    describe_option("require-ib", "RATE",
                    "Run on RDMA, at RATE (such as 200G) or more, or stop with the reason.",
                    kRequireIb),
    describe_option("ib-check", "quick|deep",
                    "Before the job, also measure latency and bandwidth (deep).", kCheck),
    describe_option("ib-fallback", "warn|stop", "What to do when ranks keep talking over TCP.",
                    kFallback)};

int on_option(int id, const char* text, int remote) {
  bool refused = false;
  guarded("option", [&]() -> Status {
    Status taken = take_option(id, text != nullptr ? text : "");
    if (taken || remote != 0) return taken;
    slurm_error("--%s: %s", job_options.at(id).name, printable(taken.error().message).c_str());
    refused = true;
    return {};
  });
  return refused ? -1 : 0;
}

Status export_variable(spank_t spank, const char* name, std::string_view value) {
  const spank_err_t error = spank_job_control_setenv(spank, name, std::string(value).c_str(), 1);
  if (error != ESPANK_SUCCESS) return fail("cannot set {}: {}", name, spank_strerror(error));
  return {};
}

}  // namespace

Status register_options(spank_t spank) {
  for (spank_option& option : job_options) {
    const spank_err_t error = spank_option_register(spank, &option);
    if (error != ESPANK_SUCCESS) return fail("--{}: {}", option.name, spank_strerror(error));
  }
  return {};
}

Status export_options(spank_t spank) {
  // The next component of a heterogeneous job starts afresh.
  const JobOptions options = std::exchange(given_options, {});
  if (options.require_ib) IBGUARD_TRY(export_variable(spank, kRequireIbVariable, "1"));
  if (options.min_rate_gbps > 0) {
    IBGUARD_TRY(export_variable(spank, kMinRateVariable, fmt::to_string(options.min_rate_gbps)));
  }
  if (options.check != CheckDepth::quick) {
    IBGUARD_TRY(export_variable(spank, kCheckVariable, name_of(options.check)));
  }
  if (options.fallback != Fallback::warn) {
    IBGUARD_TRY(export_variable(spank, kFallbackVariable, name_of(options.fallback)));
  }
  return {};
}

JobOptions step_options(spank_t spank) {
  const RunNote* note = run_note(spank);
  const JobOptions of_job = note != nullptr ? note->options : JobOptions{};
  return {.require_ib = of_job.require_ib || given_options.require_ib,
          .min_rate_gbps = std::max(of_job.min_rate_gbps, given_options.min_rate_gbps),
          .check = std::max(of_job.check, given_options.check),
          .fallback = std::max(of_job.fallback, given_options.fallback)};
}

const RunNote* run_note(spank_t spank) {
  static const Result<RunNote> note = flows::read_run_note(job_id(spank));
  return note ? &*note : nullptr;
}

}  // namespace ibguard::spank
