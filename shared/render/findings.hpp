#pragma once

#include <span>
#include <string>

#include "model/finding.hpp"

namespace ibguard::render {

enum class Colour { off, on };

// On for a terminal, unless NO_COLOR is set.
Colour colour_of_stdout();

// Each finding with found, expected and remedy, the worst first.
std::string findings(std::span<const Finding> list, Colour colour);

// "PASS", "WARN", "FAIL" or "UNKNOWN".
std::string verdict_label(Verdict verdict, Colour colour);

}  // namespace ibguard::render
