#pragma once

#include "flows/pair/probe.hpp"

namespace ibguard::cli {

// Joins the ranks that the launcher started with this one. Once for each process.
Result<flows::RankGroup> join_pmix_group();
void leave_pmix_group();

}  // namespace ibguard::cli
