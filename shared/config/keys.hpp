#pragma once

#include <toml++/toml.h>

#include "base/result.hpp"
#include "model/config.hpp"

namespace ibguard::config {

// An error starts with its line's number and a colon.
Result<Config> read_keys(const toml::table& file);

}  // namespace ibguard::config
