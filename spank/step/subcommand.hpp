#pragma once

#include <span>
#include <string>

#include "base/result.hpp"

namespace ibguard::step {

// Gets the words after its name. Its value goes to standard output, and an error to standard
// error with exit status 1.
using Subcommand = Result<std::string> (*)(std::span<const std::string> arguments);

// Each subcommand's file holds one of these.
struct Registration {
  Registration(const char* name, Subcommand run);
};

// What the plugin passed as input.
Result<std::string> read_input();

}  // namespace ibguard::step
