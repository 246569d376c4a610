#pragma once

#include <string>
#include <vector>

#include "flows/site.hpp"
#include "model/finding.hpp"

namespace ibguard::flows {

struct Patrol {
  std::string skipped;  // why nothing was checked, if so
  std::string partner;
  std::vector<Finding> findings;
  bool returned = false;  // to service, by this patrol
};

// Checks this node between jobs, and has ibguardctld drain or return it.
Result<Patrol> patrol(const Site& site);

}  // namespace ibguard::flows
