#pragma once

#include <cstdint>
#include <string>

#include "model/snapshot.hpp"
#include "node/machine.hpp"

namespace ibguard::node {

std::int64_t now_ms();
std::string read_boot_id(const Machine& machine);
std::optional<Duration> read_uptime(const Machine& machine);

// slurmd's memlock limit, and whether we run in a container apart from it.
void read_slurmd(const Machine& machine, const std::string& pid_file, NodeSnapshot& snapshot);

}  // namespace ibguard::node
