#include "model/usage.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Flow, address, interface, carrier, sent_bytes, received_bytes);
IBGUARD_DEFINE_JSON(PortUse, port, held_bytes, other_bytes);
IBGUARD_DEFINE_JSON(LinkChange, time, port, up);
IBGUARD_DEFINE_JSON(Usage, metering, metering_problem, tasks, flows, unlisted_ip_bytes,
                    unlisted_roce_bytes, ports, shared_node, link_changes, program, program_bytes);

}  // namespace ibguard
