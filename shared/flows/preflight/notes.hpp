#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/finding.hpp"

namespace ibguard::flows {

// What the pre-flight learned of a program that the job ran on this node.
struct PreflightNote {
  std::string program;  // without its folder
  std::string library;  // "Open MPI 4.1.4"; empty if none was seen
  std::vector<Finding> findings;

  bool operator==(const PreflightNote&) const = default;
};
IBGUARD_DECLARE_JSON(PreflightNote);

// In the order of their steps. The text is bounded, but it is the user's.
std::vector<PreflightNote> read_preflight_notes(std::uint32_t job);

}  // namespace ibguard::flows
