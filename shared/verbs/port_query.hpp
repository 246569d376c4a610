#pragma once

#include "base/result.hpp"
#include "model/pair_offer.hpp"

struct ibv_context;

namespace ibguard::verbs {

// All of a port's offer but its queue. Fails with ENETDOWN unless the port is ACTIVE.
Result<PortOffer> query_port(ibv_context* context, const ComputePort& port);

bool is_active(ibv_context* context, int port_number);

}  // namespace ibguard::verbs
