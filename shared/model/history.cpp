#include "model/history.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Rise, counter, from, to, amount);
IBGUARD_DEFINE_JSON(PortHistory, id, up, up_this_boot, rate_gbps, steady_since, counters,
                    counters_unreadable, rises);
IBGUARD_DEFINE_JSON(History, boot_id, sampled_ms, ports, management_slots, baseline_fetched,
                    fetch_failed, like_nodes);

}  // namespace ibguard
