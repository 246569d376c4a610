#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/finding.hpp"

namespace ibguard {

struct FindingGroup {
  std::string_view title;
  std::span<const FindingKind* const> kinds;
};

// Every finding that ibguard can make.
std::vector<FindingGroup> finding_catalogue();
const FindingKind* find_finding_kind(std::string_view code);

}  // namespace ibguard
