#pragma once

#include <vector>

#include "model/event.hpp"
#include "model/record.hpp"

namespace ibguard {

struct JobHistory {
  std::vector<Record> runs;  // oldest first; never empty
  std::vector<Event> events;
};
IBGUARD_DECLARE_JSON(JobHistory);

}  // namespace ibguard
