#pragma once

#include <functional>
#include <vector>

#include "model/report.hpp"
#include "model/run_summary.hpp"
#include "store/database.hpp"

namespace ibguard::store {

struct Period {
  UnixTime since = 0;
  UnixTime until = 0;
};

// The runs that ended in the period, but for those refused before they started.
Status for_each_run(Database& database, Period period,
                    const std::function<void(const RunSummary&)>& on_run);

// The drains that were made, or with `observed` all that would have been done.
Result<std::vector<ActionCount>> count_actions(Database& database, Period period, bool observed);

Result<std::vector<PortTrouble>> worst_ports(Database& database, Period period, size_t count);

}  // namespace ibguard::store
