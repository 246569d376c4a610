#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "flows/act/event_log.hpp"
#include "flows/site.hpp"
#include "model/action.hpp"

namespace ibguard::flows {

// Takes nodes out of service and returns them, one at a time, so that the cap holds.
class Drainer {
 public:
  Drainer(store::Database& database, EventLog& events) : database_(database), events_(events) {}

  // Whether the node is out of service afterwards or, if only `observing`, would be.
  Result<bool> drain(const Site& site, const std::string& node, const std::vector<Finding>& faults,
                     bool observing, Deadline deadline);

  // Counts a patrol of the node, and returns it to service if that is due. Says if it did.
  Result<bool> count_patrol(const Site& site, const PatrolReport& patrol, Deadline deadline);

  // The drain, if the node is still drained for the reason that we gave.
  Result<std::optional<Drain>> own_drain(const ClusterNode& node);
  Result<std::vector<Drain>> own_drains(Deadline deadline);

 private:
  Result<bool> is_under_cap(const Site& site, const std::string& node, bool observing,
                            Deadline deadline);

  store::Database& database_;
  EventLog& events_;
  std::timed_mutex mutex_;
  std::map<std::string, Deadline> observed_until_;
};

}  // namespace ibguard::flows
