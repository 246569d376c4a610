#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "model/record.hpp"
#include "os/background_task.hpp"
#include "store/database.hpp"
#include "wire/routes.hpp"

namespace ibguard::flows {

// Stores shares on a thread of its own. Those that arrive together cost one write to disk, and
// none is acknowledged before it is there.
class ShareIntake {
 public:
  explicit ShareIntake(store::Database& database);

  void add(Share share, wire::Respond respond);

 private:
  struct Waiting {
    Share share;
    wire::Respond respond;
  };

  void store_waiting();
  void store_batch(std::span<Waiting> batch);

  store::Database& database_;
  std::mutex mutex_;
  std::vector<Waiting> waiting_;
  os::BackgroundTask task_;
};

}  // namespace ibguard::flows
