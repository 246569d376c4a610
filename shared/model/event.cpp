#include "model/event.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Event, time, event, observed, node, run, reason, findings);

}  // namespace ibguard
