#pragma once

#include <optional>
#include <string>

#include "base/result.hpp"
#include "model/config.hpp"

namespace ibguard::config {

// Without a path it reads the site's file, whose absence gives the defaults.
Result<Config> load(const std::optional<std::string>& path = std::nullopt);

}  // namespace ibguard::config
