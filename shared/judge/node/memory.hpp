#pragma once

#include "model/config.hpp"
#include "model/history.hpp"

namespace ibguard::judge {

inline constexpr UnixTime kRiseWindow = 3600;

// The ports that work now.
Baseline baseline_of(const NodeSnapshot& snapshot);

// The history with what does not outlive a boot dropped, if this is a new one.
History at_boot(History history, const std::string& boot_id);

// Adds the snapshot to the history. Changes nothing while nothing happens, but for a time stamp
// once a minute, so that most checks need not write.
History advance_history(History history, const NodeSnapshot& snapshot);

// The first baseline, or this one with what has stayed up long enough. It is never lowered.
std::optional<Baseline> advance_baseline(const NodeMemory& memory, const NodeSnapshot& snapshot,
                                         const Config::Check& limits);

// Today's hardware as the baseline, with past flaps and errors forgiven.
NodeMemory accept_hardware(NodeMemory memory, const NodeSnapshot& snapshot);

}  // namespace ibguard::judge
