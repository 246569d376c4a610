#include "flows/record/progress.hpp"

#include "flows/daemon_calls.hpp"
#include "flows/record/job_usage.hpp"
#include "flows/record/messages.hpp"
#include "judge/record/usage.hpp"
#include "os/log.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kProgressTimeout = 3s;
constexpr Duration kLongestPause = 5min;
constexpr std::uint64_t kNoteworthyBytes = 16 << 10;
constexpr size_t kMaxEarlyQuestions = 16;

}  // namespace

Result<std::vector<std::string>> send_progress(const Site& site, const RunNote& note) {
  const Json reply = IBGUARD_TRY(
      ask_controller(site, kShareMessage, make_share(note), Deadline::in(kProgressTimeout)));
  IBGUARD_TRY(update_job_usage(note.run.job, [](JobUsage& job) { job.controller_knows = true; }));
  return json_as<std::vector<std::string>>(reply);
}

ProgressSender::ProgressSender(const Site& site, const RunNote& note, bool controller_knows)
    : site_(site), note_(note), next_send_(controller_knows ? 2s : 0s) {}

void ProgressSender::collect_reply() {
  const auto peers = reply_.get();
  if (!peers && reachable_) log::warning("job {}: {}", note_.run.job, peers.error().message);
  reachable_ = peers.has_value();
  if (peers) peers_.insert(peers->begin(), peers->end());
}

void ProgressSender::advance(Duration elapsed, const Usage& recent) {
  unsent_bytes_ += judge::sent_bytes(recent);
  for (const Flow& flow : recent.flows) {
    if (flow.sent_bytes >= kNoteworthyBytes && !is_peer(flow.address) &&
        asked_about_.size() < kMaxEarlyQuestions && asked_about_.insert(flow.address).second) {
      next_send_ = std::min(next_send_, elapsed + 500ms);
    }
  }
  if (reply_.valid() && reply_.wait_for(0s) == std::future_status::ready) collect_reply();
  if (reply_.valid() || elapsed < next_send_) return;

  reply_ = std::async(std::launch::async, [this] { return send_progress(site_, note_); });
  unsent_bytes_ = 0;
  next_send_ = elapsed + pause_;
  pause_ = std::min(pause_ * 3, kLongestPause);
}

void ProgressSender::finish(const Usage& recent) {
  unsent_bytes_ += judge::sent_bytes(recent);
  if (reply_.valid()) collect_reply();
  // A controller that did not answer a moment ago must not hold up the end of every step.
  if (!reachable_ || unsent_bytes_ < kNoteworthyBytes) return;
  reply_ = std::async(std::launch::deferred, [this] { return send_progress(site_, note_); });
  collect_reply();
}

}  // namespace ibguard::flows
