#include "model/record.hpp"

#include "base/json.hpp"
#include "model/job_history.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Share, run, uid, partition, node, nodes, node_count, started, time, sequence,
                    last, options, mode, unchecked, refused, partner, job_name, program,
                    mpi_library, findings, addresses, ports, usage, link_errors);
IBGUARD_DEFINE_JSON(Traffic, tcp, ipoib, rdma, rdma_at_most, unattributed, outside_job,
                    other_port_use);
IBGUARD_DEFINE_JSON(NodeRecord, node, metering, bytes, rails_used, rails_available, partner,
                    link_changes, link_errors);
IBGUARD_DEFINE_JSON(Record, run, state, fabric, inferred, basis, cause, uid, job_name, partition,
                    nodes, node_count, missing_nodes, started, ended, options, mode, unchecked,
                    refused, program, mpi_library, bytes, rails_used, rails_available, findings,
                    by_node);

IBGUARD_DEFINE_JSON(JobHistory, runs, events);

}  // namespace ibguard
