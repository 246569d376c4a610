#include "model/report.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(FabricUse, fabric, runs, node_hours, timeline);
IBGUARD_DEFINE_JSON(Fallbacks, name, runs, node_hours, cause);
IBGUARD_DEFINE_JSON(ActionCount, action, cause, count, nodes);
IBGUARD_DEFINE_JSON(PortTrouble, node, port, runs, counter, largest_rise);
IBGUARD_DEFINE_JSON(Report, since, until, interval_seconds, fabrics, users, programs, drains,
                    observed, ports);

}  // namespace ibguard
