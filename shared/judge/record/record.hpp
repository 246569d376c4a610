#pragma once

#include <span>

#include "judge/record/traffic.hpp"
#include "model/record.hpp"

namespace ibguard::judge {

// The record of a run from the latest share of each node that reported; there must be one.
// `ended` says that the run is known to be over even if no epilog has spoken.
Record build_record(std::span<const Share> shares, const IsPeer& is_peer, bool ended = false);

}  // namespace ibguard::judge
