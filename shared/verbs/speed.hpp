#pragma once

#include "base/result.hpp"
#include "model/pair_result.hpp"

namespace ibguard::verbs {

class QueuePair;

inline constexpr size_t kStreamMessageBytes = 256 << 10;

// The median round trip, and the best of three 16 MiB streams each way. A slow link gets fewer and
// shorter ones. Requests may be left in flight, so the queue is of no more use.
Result<Speed> measure_speed(QueuePair& queue);

// Keeps this thread, and so the memory that it touches first, beside the adapter.
void move_near(const std::string& device);

}  // namespace ibguard::verbs
