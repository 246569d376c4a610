#pragma once

#include <string_view>

#include "model/record.hpp"

namespace ibguard {

// What a report needs of a record. It does not own its text.
struct RunSummary {
  UnixTime started = 0;
  UnixTime ended = 0;
  std::uint32_t node_count = 1;
  std::uint32_t uid = 0;
  Fabric fabric = Fabric::unknown;
  std::string_view program;
  std::string_view cause;
};

}  // namespace ibguard
