#pragma once

#include <span>
#include <string>

#include "model/action.hpp"
#include "render/findings.hpp"

namespace ibguard::render {

std::string drains(std::span<const Drain> list, Colour colour);

}  // namespace ibguard::render
