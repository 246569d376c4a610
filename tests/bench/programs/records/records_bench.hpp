#pragma once

#include <string>

#include "base/result.hpp"

namespace ibguard::bench {

// Adds a seeded month of made-up runs, port errors and actions: the tables that a report reads.
Status generate_runs(const std::string& database_path, int count);

// Sends the site's ibguardctld the last shares of a made-up job while asking it what a prolog asks,
// and prints how long each took.
Status time_job_end(int nodes);

}  // namespace ibguard::bench
