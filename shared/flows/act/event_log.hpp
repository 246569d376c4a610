#pragma once

#include <deque>
#include <mutex>

#include "model/config.hpp"
#include "model/event.hpp"
#include "os/background_task.hpp"
#include "store/database.hpp"

namespace ibguard::flows {

// Logs and stores each action, and tells the site's command of drains, returns and holds.
class EventLog {
 public:
  explicit EventLog(store::Database& database) : database_(database) {}

  void add(Event event, const Config& config);

 private:
  struct Announcement {
    std::vector<std::string> command;
    std::string json;
  };
  std::optional<Duration> announce_next();

  store::Database& database_;
  std::mutex mutex_;
  std::deque<Announcement> waiting_;
  os::BackgroundTask announcer_{[this] { return announce_next(); }};
};

}  // namespace ibguard::flows
