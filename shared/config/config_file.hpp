#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "model/config.hpp"

namespace ibguard::config {

// Without a path it reads the site's file, whose absence gives the defaults.
Result<Config> load(const std::optional<std::string>& path = std::nullopt);

// Equal on hosts whose files say the same, whatever their comments and layout.
std::uint64_t digest_of_site_file();

// An error names `file` and the line.
Result<Config> parse(std::string_view text, const std::string& file);

}  // namespace ibguard::config
