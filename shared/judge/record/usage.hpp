#pragma once

#include "model/usage.hpp"

namespace ibguard::judge {

// Bytes of flows past Usage::kMaxFlows move to the unlisted totals.
void add_usage(Usage& total, const Usage& more);

// Whatever might be the job's traffic, to any host.
std::uint64_t sent_bytes(const Usage& usage);

// Whether `change` differs from the last that `usage` holds for its port, and there is room for it.
bool is_news(const Usage& usage, const LinkChange& change);

// The counters that rose, by how much. One that was reset has risen by its present value.
PortCounters counter_rises(const PortCounters& before, const PortCounters& after);

}  // namespace ibguard::judge
