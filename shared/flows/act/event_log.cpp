#include "flows/act/event_log.hpp"

#include "base/json.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "store/actions.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kSiteCommandTimeout = 30s;
constexpr size_t kMaxWaitingAnnouncements = 10'000;

}  // namespace

void EventLog::add(Event event, const Config& config) {
  event.time = unix_now();
  log::info("{}{} {}: {}", event.observed ? "observing, would " : "", name_of(event.event),
            event.run ? fmt::format("job {}", event.run->job) : event.node, event.reason);
  if (const auto stored = store::add_event(database_, event); !stored) {
    log::error("{}", stored.error().message);
  }

  const bool announced = event.event == EventKind::drain || event.event == EventKind::hold ||
                         event.event == EventKind::node_return;
  if (!announced || event.observed || config.actions.command.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (waiting_.size() == kMaxWaitingAnnouncements) {
    return log::error("actions.command is too far behind to be told of this");
  }
  waiting_.push_back({config.actions.command, dump_json(event) + "\n"});
  announcer_.wake();
}

std::optional<Duration> EventLog::announce_next() {
  std::unique_lock lock(mutex_);
  if (waiting_.empty()) return std::nullopt;
  const Announcement next = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();

  const auto ran =
      os::run({.argv = next.command, .input = next.json}, Deadline::in(kSiteCommandTimeout));
  if (!ran) {
    log::error("actions.command: {}", ran.error().message);
  } else if (ran->exit_status != 0) {
    log::error("actions.command exited with {}: {}", ran->exit_status, trim(ran->errors));
  }
  return 0ms;
}

}  // namespace ibguard::flows
