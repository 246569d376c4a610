#pragma once

#include <array>
#include <set>
#include <span>
#include <string>

#include "judge/act/finding_kinds.hpp"
#include "model/action.hpp"
#include "model/config.hpp"

namespace ibguard::judge {

// What stands in a job's way, the gravest last.
enum class Obstacle {
  site_limit,  // a limit that the step's pre-flight repairs or refuses
  no_rdma,     // by design
  fault,       // of the fabric, or of a node that stays in service
  drained_node
};

Obstacle obstacle_of(const Finding& failure, bool node_is_out_of_service);

enum class JobAction { run, requeue, cancel };

JobAction job_action(Obstacle obstacle, bool require_ib, bool can_requeue);

// What the job's output should say of its prolog's findings.
std::vector<std::string> notices_for(const RunNote& note);

inline constexpr int kMaxMovesInARow = 3;

// Whether the job could start without the `avoided` nodes, now or once others finish.
bool has_somewhere_to_go(const QueuedJob& job, const std::set<std::string>& avoided,
                         std::span<const ClusterNode> nodes);

// What a moved job should give up. Of a path, that is one end with the nodes that only it reaches:
// the side that holds none of the owner's `required` nodes, and else the smaller.
std::vector<std::string> side_to_avoid(const Finding& fault, const HostList& required,
                                       const std::array<std::set<std::string>, 2>& reached = {});

// "ibguard: mlx5_4 down: Polling, expected ACTIVE"
std::string drain_reason(const Finding& finding);
bool is_our_reason(std::string_view reason);

inline constexpr int kDrainsADayBeforeAdmin = 3;

// Counts one patrol of a drained node, and says whether the node may now return.
bool count_patrol(Drain& drain, const PatrolReport& patrol, UnixTime now,
                  const Config::Patrol& rule);

}  // namespace ibguard::judge
