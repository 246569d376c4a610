#pragma once

#include "model/pair_offer.hpp"
#include "model/pair_result.hpp"

namespace ibguard::verbs {

class QueuePair;

size_t buffer_bytes_for(Effort effort);

// `passed` here means that the queue is ready for its peer.
Transfer connect_queue(QueuePair& queue, const RailPath& path, Effort effort);

// Writes a small packet, then full-size ones, reads them back and compares.
Transfer exchange_data(QueuePair& queue, Effort effort);

}  // namespace ibguard::verbs
