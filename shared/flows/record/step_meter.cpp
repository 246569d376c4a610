#include "flows/record/step_meter.hpp"

#include <utility>

#include "flows/record/job_usage.hpp"
#include "flows/record/progress.hpp"
#include "flows/record/step_sampler.hpp"
#include "flows/run_note.hpp"
#include "judge/record/fallback_watch.hpp"
#include "judge/record/usage.hpp"
#include "meter/port_activity.hpp"
#include "render/notices.hpp"

namespace ibguard::flows {
namespace {

// Short jobs need a close look; long ones must not pay for it.
Duration pause_between_samples(Duration elapsed) {
  return std::clamp<Duration>(elapsed / 40, 250ms, judge::FallbackWatch::kWindow);
}

class StepMeter {
 public:
  StepMeter(const MeterRequest& request, const MeterChannel& channel, RunNote note)
      : request_(request),
        channel_(channel),
        note_(std::move(note)),
        may_stop_(request.stops_fallback && note_.mode == Mode::enforce && !note_.unchecked),
        sampler_(note_, request.pid, may_stop_) {}

  Status run() {
    Usage recent = sampler_.sample(elapsed());
    bool controller_knows = false;
    IBGUARD_TRY(update_job_usage(note_.run.job, [&](JobUsage& job) {
      judge::add_usage(job.usage, recent);
      if (job.job_name.empty()) job.job_name = request_.job_name;
      controller_knows = job.controller_knows;
    }));
    channel_.say(MeterWord::ready, "");

    const Site site = load_site();
    ProgressSender progress(site, note_, controller_knows);
    for (bool ended = false; !ended;) {
      progress.advance(elapsed(), recent);
      IBGUARD_TRY(watch_for_fallback(recent, progress));
      ended = channel_.wait_for_end(pause_between_samples(elapsed()));
      recent = sampler_.sample(elapsed());
      if (request_.has_output) recent.link_changes = link_changes();
      IBGUARD_TRY(save(recent));
    }
    progress.finish(recent);
    channel_.say(MeterWord::done, "");
    return {};
  }

 private:
  Duration elapsed() const {
    return std::chrono::duration_cast<Duration>(Deadline::Clock::now() - began_);
  }

  std::vector<LinkChange> link_changes() {
    std::vector<LinkChange> changes;
    for (const ComputePort& port : note_.ports) {
      const bool up = meter::is_port_active(port);
      const bool changed =
          up ? ports_down_.erase(port.name) > 0 : ports_down_.insert(port.name).second;
      if (changed) changes.push_back({unix_now(), port.name, up});
    }
    return changes;
  }

  // Of the steps that see a link change, the first to save it announces it.
  Status save(const Usage& recent) {
    const Usage nothing{.metering = recent.metering, .metering_problem = recent.metering_problem};
    if (recent == nothing && recent.metering != Metering::failed) return {};
    std::vector<LinkChange> news = recent.link_changes;
    IBGUARD_TRY(update_job_usage(note_.run.job, [&](JobUsage& job) {
      std::erase_if(
          news, [&job](const LinkChange& change) { return !judge::is_news(job.usage, change); });
      judge::add_usage(job.usage, recent);
    }));
    for (const LinkChange& change : news) {
      channel_.say(MeterWord::notice, render::link_notice(note_.node, change));
    }
    return {};
  }

  // Traffic is judged a window at a time, by when ibguardctld has said whose its addresses are.
  Status watch_for_fallback(const Usage& recent, const ProgressSender& progress) {
    judge::add_usage(unjudged_, recent);
    const Duration now = elapsed();
    if (now - judged_at_ < judge::FallbackWatch::kWindow) return {};
    judged_at_ = now;
    watch_.advance(now, std::exchange(unjudged_, {}),
                   [&progress](const std::string& address) { return progress.is_peer(address); });

    if (may_stop_ && watch_.keeps_talking_over_ip()) {
      may_stop_ = false;
      channel_.say(MeterWord::stop, render::stop_notice(note_.node, watch_.total()));
    }
    if (!request_.announces_fallback || note_.ports.empty() || announced_ ||
        !watch_.bulk_over_ip()) {
      return {};
    }
    IBGUARD_TRY(update_job_usage(note_.run.job, [this](JobUsage& job) {
      announced_ = std::exchange(job.fallback_announced, true);
    }));
    if (!std::exchange(announced_, true)) {
      channel_.say(MeterWord::notice, render::fallback_notice(note_.node, watch_.total()));
    }
    return {};
  }

  const MeterRequest& request_;
  const MeterChannel& channel_;
  const RunNote note_;
  bool may_stop_;
  StepSampler sampler_;
  const Deadline::Clock::time_point began_ = Deadline::Clock::now();
  std::set<std::string> ports_down_;
  judge::FallbackWatch watch_;
  Usage unjudged_;
  Duration judged_at_{};
  bool announced_ = false;
};

}  // namespace

Status meter_step(const MeterRequest& request, const MeterChannel& channel) {
  RunNote note = IBGUARD_TRY(read_run_note(request.job));
  return StepMeter(request, channel, std::move(note)).run();
}

Status salvage_meter(std::uint32_t job, const std::string& problem) {
  const RunNote note = IBGUARD_TRY(read_run_note(job));
  if (!problem.empty()) {
    IBGUARD_TRY(update_job_usage(job, [&problem](JobUsage& saved) {
      judge::add_usage(saved.usage, {.metering = Metering::failed, .metering_problem = problem});
    }));
  }
  IBGUARD_TRY(send_progress(load_site(), note));
  return {};
}

}  // namespace ibguard::flows
