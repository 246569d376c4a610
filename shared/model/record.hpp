#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/job.hpp"
#include "model/usage.hpp"

namespace ibguard {

// A run's verdict. `ipoib` and `tcp` both mean that RDMA was not used.
enum class Fabric { infiniband, roce, rdma, ipoib, tcp, mixed, none, unknown };
IBGUARD_ENUM_NAMES(Fabric, "infiniband", "roce", "rdma", "ipoib", "tcp", "mixed", "none", "unknown")

inline bool is_fallback(Fabric fabric) { return fabric == Fabric::tcp || fabric == Fabric::ipoib; }

// What one node tells ibguardctld of a run: now and then while it lasts, and once from the epilog.
struct Share {
  RunId run;
  std::uint32_t uid = 0;
  std::string partition;
  std::string node;
  std::string nodes;
  std::uint32_t node_count = 1;
  UnixTime started = 0;
  UnixTime time = 0;           // when it was made
  std::uint64_t sequence = 0;  // a later share replaces an earlier one
  bool last = false;
  JobOptions options;
  Mode mode = Mode::enforce;
  bool unchecked = false;
  bool refused = false;
  std::string partner;
  std::string job_name;
  std::string program;
  std::string mpi_library;
  std::vector<Finding> findings;
  std::vector<std::string> addresses;  // all of this node's
  std::vector<ComputePort> ports;
  Usage usage;
  PortCounters link_errors;  // their rise during the run
};
IBGUARD_DECLARE_JSON(Share);

// Bytes sent to the job's other nodes, and bytes that may have been.
struct Traffic {
  std::uint64_t tcp = 0;
  std::uint64_t ipoib = 0;
  std::uint64_t rdma = 0;            // counted packet by packet
  std::uint64_t rdma_at_most = 0;    // what ports sent while the job had them open
  std::uint64_t unattributed = 0;    // IP, to more destinations than a node lists
  std::uint64_t outside_job = 0;     // IP, to other hosts; no part of the verdict
  std::uint64_t other_port_use = 0;  // what ports sent while the job was not seen to use them

  bool operator==(const Traffic&) const = default;
};
IBGUARD_DECLARE_JSON(Traffic);

struct NodeRecord {
  std::string node;
  Metering metering = Metering::idle;
  Traffic bytes;
  std::vector<std::string> rails_used;
  std::vector<std::string> rails_available;
  std::string partner;  // in the prolog's pair check
  std::vector<LinkChange> link_changes;
  PortCounters link_errors;
};
IBGUARD_DECLARE_JSON(NodeRecord);

// `partial` has ended without the last word of some node.
enum class RunState { running, partial, complete };
IBGUARD_ENUM_NAMES(RunState, "running", "partial", "complete")

struct Record {
  RunId run;
  RunState state = RunState::running;
  Fabric fabric = Fabric::unknown;
  bool inferred = false;  // from open devices and port counters
  std::string basis;      // the evidence, in a few words
  std::string cause;      // of a fallback, where a finding explains it
  std::uint32_t uid = 0;
  std::string job_name;
  std::string partition;
  std::string nodes;
  std::uint32_t node_count = 1;
  std::string missing_nodes;
  UnixTime started = 0;
  UnixTime ended = 0;  // of a running job, when it was last heard from
  JobOptions options;
  Mode mode = Mode::enforce;
  bool unchecked = false;
  bool refused = false;
  std::string program;
  std::string mpi_library;
  Traffic bytes;
  std::uint32_t rails_used = 0;  // the most on any node
  std::uint32_t rails_available = 0;
  std::vector<Finding> findings;
  std::vector<NodeRecord> by_node;
};
IBGUARD_DECLARE_JSON(Record);

}  // namespace ibguard
