#include "model/job.hpp"

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(JobOptions, require_ib, min_rate_gbps, check, fallback);
IBGUARD_DEFINE_JSON(RunId, job, restarts);
IBGUARD_DEFINE_JSON(RunNote, run, uid, partition, node, nodes, node_count, started, options, mode,
                    ports, error_counters, findings, notices, partner, unchecked, refused);

}  // namespace ibguard
