// The Actor's part in patrols, and its list of what is drained and held.
#include <algorithm>

#include "flows/act/actor.hpp"
#include "slurm/nodes.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kPatrolRulingTimeout = 20s;
constexpr size_t kPatrolPartners = 3;

std::string why_not_patrol(const ClusterNode& node, bool drained_by_us) {
  if (node.in_transition) return "it is down, rebooting, powered down or in maintenance";
  if (node.out_of_service && !drained_by_us) return "ibguard did not take it out of service";
  return node.idle ? "" : "it is running jobs";
}

}  // namespace

Result<PatrolOrders> Actor::order_patrol(const std::string& node) {
  auto nodes = IBGUARD_TRY(slurm::list_nodes(Deadline::in(kPatrolRulingTimeout)));
  const auto self = std::ranges::find(nodes, node, &ClusterNode::name);
  if (self == nodes.end()) return fail("{} is not one of Slurm's nodes; patrol runs on each", node);
  PatrolOrders orders{.ring = node, .drained = IBGUARD_TRY(drainer_.own_drain(*self)).has_value()};
  orders.skip = why_not_patrol(*self, orders.drained);
  if (!orders.skip.empty()) return orders;

  // The next like nodes by name, idle ones first: only those can show a link to be slow.
  const LikeNodes like(load_site(), database_);
  std::ranges::rotate(nodes, self);
  std::erase_if(nodes, [&](const ClusterNode& other) {
    return other.name == node || other.out_of_service || other.in_transition ||
           !like.may_be_alike(node, other.name);
  });
  if (std::ranges::any_of(nodes, &ClusterNode::idle)) {
    std::erase_if(nodes, [](const ClusterNode& other) { return !other.idle; });
    orders.depth = CheckDepth::deep;
  }
  nodes.resize(std::min(nodes.size(), kPatrolPartners));
  for (const ClusterNode& partner : nodes) orders.ring += "," + partner.name;
  return orders;
}

Result<Json> Actor::take_patrol(PatrolReport report) {
  const Deadline deadline = Deadline::in(kPatrolRulingTimeout);
  const Site site = load_site();
  if (site.config_error) return tl::unexpected(*site.config_error);

  // A job that started meanwhile may be what made a link look slow.
  const auto is_idle = [&](const std::string& node) {
    const auto state = slurm::find_node(node, deadline);
    return state && state->idle;
  };
  for (Finding& finding : report.findings) {
    if (judge::is_slowness(finding) && !(is_idle(report.node) && is_idle(report.partner))) {
      finding.severity = std::min(finding.severity, Severity::warn);
    }
  }

  const Mode mode = mode_of(site.config, report.node);
  const auto cause = act_on_nodes(site, report.node, mode, report.findings, deadline);
  const bool returned =
      mode == Mode::enforce && IBGUARD_TRY(drainer_.count_patrol(site, report, deadline));
  if (!cause) watch_.look_now();
  return Json{{"findings", report.findings}, {"returned", returned}};
}

Result<Json> Actor::list_drained(const wire::Request& request) {
  Json held = Json::array();
  for (const MovedJob& job : mover_.waiting_jobs()) {
    if (job.held && (request.privileged || job.uid == request.uid)) {
      held.push_back({{"job", job.refused.job}, {"reason", job.reason}});
    }
  }
  const auto drains = IBGUARD_TRY(drainer_.own_drains(Deadline::in(kPatrolRulingTimeout)));
  return Json{{"nodes", drains}, {"held_jobs", held}};
}

}  // namespace ibguard::flows
