#pragma once

#include <functional>
#include <string>

#include "model/record.hpp"

namespace ibguard::judge {

// Whether an address belongs to one of the job's nodes.
using IsPeer = std::function<bool(const std::string& address)>;

Traffic attribute_traffic(const Usage& usage, const IsPeer& is_peer);
void add_traffic(Traffic& total, const Traffic& more);

// What a node may send by TCP to launch tasks and keep them alive, without that being the job's
// communication.
std::uint64_t chatter_allowance(std::uint64_t tasks, Duration elapsed);

// Per node, RDMA below this is only setting up.
inline constexpr std::uint64_t kLeastRdmaBytes = 256 << 10;

// The smaller kind of traffic matters from one part in this many of the larger.
inline constexpr std::uint64_t kSignificantRatio = 20;

}  // namespace ibguard::judge
