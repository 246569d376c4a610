#include "model/action.hpp"

#include <algorithm>
#include <array>

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Drain, node, since, reason, findings, passes, passing_since, waits_for_admin);
IBGUARD_DEFINE_JSON(Avoidance, nodes, fault, since);
IBGUARD_DEFINE_JSON(MovedJob, refused, uid, options, avoided, excluded, moves, held, restarting,
                    reason);
IBGUARD_DEFINE_JSON(FaultReport, run, node, mode, options, findings, act_before_ms);
IBGUARD_DEFINE_JSON(Ruling, refused, findings);
IBGUARD_DEFINE_JSON(NodeSurvey, expects_rdma, ports, findings);
IBGUARD_DEFINE_JSON(PatrolOrders, skip, ring, depth, drained);
IBGUARD_DEFINE_JSON(PatrolReport, node, partner, depth, findings);

bool has_ended(std::string_view job_state) {
  constexpr std::array kEnds = {"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                                "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED",  "TIMEOUT"};
  return std::ranges::count(kEnds, job_state.substr(0, job_state.find(' '))) > 0;
}

}  // namespace ibguard
