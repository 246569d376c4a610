#pragma once

#include <array>
#include <set>
#include <string>

#include "flows/site.hpp"

namespace ibguard::flows {

// For each end of a failed path, the nearby nodes that only it reaches. Where the fabric is split,
// a job that gave up one end at a time could use up its moves without ever landing on one side.
std::array<std::set<std::string>, 2> reached_by_one_end(const Site& site, const Finding& path,
                                                        Deadline deadline);

}  // namespace ibguard::flows
