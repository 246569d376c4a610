#pragma once

#include "flows/site.hpp"
#include "model/job.hpp"

namespace ibguard::flows {

// The epilog's work: sends this node's last share of the run, and removes the job's folder.
Status finish_run(const Site& site, const RunNote& note, Deadline deadline);

}  // namespace ibguard::flows
