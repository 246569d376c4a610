#pragma once

#include <span>
#include <string_view>

#include "base/json.hpp"
#include "model/finding.hpp"

namespace ibguard::cli {

void print_json(const Json& json);

// Prints `details` with "verdict" and "findings" added, and returns the verdict's exit status.
int report_as_json(std::span<const Finding> findings, Json details = Json::object());

// Prints `details`, the findings and the verdict, and returns the verdict's exit status.
int report_as_text(std::span<const Finding> findings, std::string_view details = {});

}  // namespace ibguard::cli
