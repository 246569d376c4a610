#pragma once

#include <string>
#include <vector>

#include "model/snapshot.hpp"

namespace ibguard::render {

std::string port_table(const std::vector<PortSnapshot>& ports);

}  // namespace ibguard::render
