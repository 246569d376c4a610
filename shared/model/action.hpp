#pragma once

#include <set>
#include <string>
#include <vector>

#include "base/hostlist.hpp"
#include "model/finding.hpp"
#include "model/job.hpp"

namespace ibguard {

// A node as Slurm sees it.
struct ClusterNode {
  std::string name;
  std::set<std::string> partitions;
  std::string reason;
  bool idle = false;            // it runs no job
  bool drained = false;         // or draining
  bool out_of_service = false;  // drained, down or failing
  bool in_transition = false;   // down, rebooting, powered down or in maintenance
};

// A job, an array task or one component of a heterogeneous job, as Slurm sees it.
struct QueuedJob {
  std::uint32_t id = 0;
  std::string handle;        // names this alone: "12", "12_3" or "12+1"
  std::string whole_handle;  // the same, but all components of a heterogeneous job
  std::string state;
  std::string reason;
  std::uint32_t uid = 0;
  std::uint32_t restarts = 0;
  bool can_requeue = false;
  size_t node_count = 1;
  std::vector<std::string> partitions;
  HostList required;
};

// For a state as squeue or sacct prints it, such as "CANCELLED by 0".
bool has_ended(std::string_view job_state);

// A node that ibguard drained.
struct Drain {
  std::string node;
  UnixTime since = 0;
  std::string reason;
  std::vector<Finding> findings;
  int passes = 0;  // patrols in a row
  UnixTime passing_since = 0;
  bool waits_for_admin = false;
};
IBGUARD_DECLARE_JSON(Drain);

// Nodes that a job is kept from for as long as a fault lasts.
struct Avoidance {
  std::string nodes;  // a host list
  Finding fault;
  UnixTime since = 0;
};
IBGUARD_DECLARE_JSON(Avoidance);

// A job that ibguard requeued, and all that it must undo on it.
struct MovedJob {
  RunId refused;  // the latest run that was
  std::uint32_t uid = 0;
  JobOptions options;
  std::vector<Avoidance> avoided;
  std::string excluded;  // the host list that we added to the owner's
  int moves = 0;         // in a row
  bool held = false;
  bool restarting = false;  // it waits for us to lift Slurm's two-minute requeue delay
  std::string reason;
};
IBGUARD_DECLARE_JSON(MovedJob);

// What a prolog tells ibguardctld when something failed.
struct FaultReport {
  RunId run;
  std::string node;
  Mode mode = Mode::enforce;
  JobOptions options;
  std::vector<Finding> findings;
  // On ibguardctld's own clock. Later the prolog has given up, and the script may have started.
  std::int64_t act_before_ms = 0;
};
IBGUARD_DECLARE_JSON(FaultReport);

struct Ruling {
  bool refused = false;
  std::vector<Finding> findings;  // the report's, with shared faults put down to fabric or site
};
IBGUARD_DECLARE_JSON(Ruling);

// What ibguardd says of its node.
struct NodeSurvey {
  bool expects_rdma = false;
  std::vector<ComputePort> ports;
  std::vector<Finding> findings;
};
IBGUARD_DECLARE_JSON(NodeSurvey);

// What ibguardctld wants of a node's patrol.
struct PatrolOrders {
  std::string skip;  // why to do nothing, if so
  std::string ring;  // a host list: the node and its partners
  CheckDepth depth = CheckDepth::quick;
  bool drained = false;
};
IBGUARD_DECLARE_JSON(PatrolOrders);

struct PatrolReport {
  std::string node;
  std::string partner;  // empty if no pair was tested
  CheckDepth depth = CheckDepth::quick;
  std::vector<Finding> findings;
};
IBGUARD_DECLARE_JSON(PatrolReport);

}  // namespace ibguard
