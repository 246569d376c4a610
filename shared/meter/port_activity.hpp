#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "model/compute_port.hpp"

namespace ibguard::meter {

// All that the port has sent, for anyone. Where it counts only packets, this is an upper bound.
std::optional<std::uint64_t> read_sent_bytes(const ComputePort& port, const std::string& root = "");

// False also where the device has gone.
bool is_port_active(const ComputePort& port, const std::string& root = "");

}  // namespace ibguard::meter
