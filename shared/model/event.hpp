#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/job.hpp"

namespace ibguard {

enum class EventKind { drain, node_return, requeue, hold, release, cancel };
IBGUARD_ENUM_NAMES(EventKind, "drain", "return", "requeue", "hold", "release", "cancel")

// Something that ibguardctld did to a node or a job.
struct Event {
  UnixTime time = 0;
  EventKind event = EventKind::drain;
  bool observed = false;  // observe mode: it would have been done, and was not
  std::string node;
  std::optional<RunId> run;
  std::string reason;
  std::vector<Finding> findings;  // the first is the cause
};
IBGUARD_DECLARE_JSON(Event);

}  // namespace ibguard
