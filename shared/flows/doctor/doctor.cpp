#include "flows/doctor/doctor.hpp"

#include <unistd.h>

#include "flows/check/node_check.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/doctor/host_wiring.hpp"
#include "judge/act/finding_kinds.hpp"
#include "judge/doctor/wiring.hpp"
#include "os/threads.hpp"
#include "slurm/accounting.hpp"
#include "slurm/nodes.hpp"
#include "slurm/settings.hpp"

namespace ibguard::flows {
namespace {

constexpr const char* kHostWiring = "wiring.host";
constexpr const char* kNodeWiring = "wiring.node";
constexpr Duration kSlurmTimeout = 30s;
constexpr Duration kCallTimeout = 3s;
constexpr Duration kNodeAnswerTimeout = 20s;  // it makes two calls and a check of its own
constexpr size_t kNodesAtOnce = 128;

struct NodeQuestion {
  std::vector<std::string> prologs;
  std::vector<std::string> epilogs;
  std::string plugstack;
  std::string plugin_dirs;
  std::string neighbour;
};
IBGUARD_DEFINE_JSON(NodeQuestion, prologs, epilogs, plugstack, plugin_dirs, neighbour);

// An empty `node` is the controller.
Call failed_call(const Site& site, const std::string& node, const Error& error) {
  const Config::Daemons& daemons = site.config.daemons;
  return {node, node.empty() ? daemons.controller_port : daemons.node_port, error.errno_value,
          error.message};
}

Result<Json> describe_host(wire::Request& /*request*/) { return read_host_wiring(load_site()); }

Result<Json> describe_node(wire::Request& request) {
  const auto question = IBGUARD_TRY(json_as<NodeQuestion>(request.body));
  const Site site = load_site();
  HostWiring node = read_host_wiring(site);
  read_hooks(site, question.prologs, question.epilogs, node);
  node.plugin = read_plugin(site, question.plugstack, question.plugin_dirs);
  node.limits = check_node(site, {.deadline = Deadline::in(kCallTimeout),
                                  .keep_history = false,
                                  .sync_baseline = false})
                    .findings;
  std::erase_if(node.limits, std::not_fn(judge::is_limit));
  for (const std::string& other : {std::string(), question.neighbour}) {
    const Deadline deadline = Deadline::in(kCallTimeout);
    const auto reply = other.empty() ? ask_controller(site, kHostWiring, {}, deadline)
                                     : ask_node(site, other, kHostWiring, {}, deadline);
    if (!reply) node.failed_calls.push_back(failed_call(site, other, reply.error()));
  }
  return node;
}

Result<std::vector<std::string>> nodes_that_are_up() {
  std::vector<std::string> names;
  for (const ClusterNode& node : IBGUARD_TRY(slurm::list_nodes(Deadline::in(kSlurmTimeout)))) {
    if (!node.in_transition) names.push_back(node.name);
  }
  return names;
}

void ask_daemons(const Site& site, const std::vector<std::string>& nodes, Wiring& wiring) {
  if (auto controller = ask_controller(site, kHostWiring, {}, Deadline::in(2 * kCallTimeout))
                            .and_then(json_as<HostWiring>)) {
    wiring.controller = std::move(*controller);
  } else {
    wiring.here.failed_calls.push_back(failed_call(site, "", controller.error()));
  }
  const SlurmSettings& slurm = wiring.slurm;
  auto replies = os::map_in_turns(nodes.size(), kNodesAtOnce, [&](size_t i) -> Result<HostWiring> {
    wire::Client client = IBGUARD_TRY(connect_to_node(site, nodes[i], Deadline::in(kCallTimeout)));
    const NodeQuestion question{slurm.prologs, slurm.epilogs, slurm.plugstack, slurm.plugin_dirs,
                                nodes[(i + 1) % nodes.size()]};
    return client.call(kNodeWiring, question, Deadline::in(kNodeAnswerTimeout))
        .and_then(json_as<HostWiring>);
  });
  for (size_t i = 0; i < nodes.size(); ++i) {
    if (replies[i]) {
      wiring.nodes.push_back(std::move(*replies[i]));
    } else {
      wiring.here.failed_calls.push_back(failed_call(site, nodes[i], replies[i].error()));
    }
  }
}

}  // namespace

Result<std::vector<Finding>> examine_installation(const Site& site,
                                                  const std::optional<HostList>& nodes) {
  Wiring wiring{.slurm = IBGUARD_TRY(slurm::running_settings(Deadline::in(kSlurmTimeout))),
                .here = read_host_wiring(site)};
  if (!site.trust().privileged(::geteuid())) return fail("only root or SlurmUser may run doctor");
  const SlurmSettings& slurm = wiring.slurm;
  wiring.here.plugin = read_plugin(site, slurm.plugstack, slurm.plugin_dirs);
  if (slurm.accounting) {
    const auto read =
        slurm::read_accounting({"1"}, AccountingField::system_comment, Deadline::in(kSlurmTimeout));
    if (!read) wiring.accounting_error = read.error().message;
  }
  if (const auto sealed = wire::seal(site.trust(), ""); !sealed) {
    wiring.munge_error = sealed.error().message;
  } else {
    std::vector<std::string> names = nodes ? nodes->expand() : IBGUARD_TRY(nodes_that_are_up());
    if (!nodes) {
      std::erase_if(names,
                    [&](const auto& node) { return mode_of(site.config, node) == Mode::off; });
    }
    ask_daemons(site, names, wiring);
  }
  // With no node to tell, this host's files stand for theirs.
  if (wiring.nodes.empty()) read_hooks(site, slurm.prologs, slurm.epilogs, wiring.here);
  return judge::judge_wiring(wiring, site.config);
}

void add_controller_wiring_routes(wire::Routes& routes) {
  routes[kHostWiring] = wire::answering(wire::Access::privileged, describe_host);
}

void add_node_wiring_routes(wire::Routes& routes) {
  add_controller_wiring_routes(routes);
  routes[kNodeWiring] = wire::answering(wire::Access::privileged, describe_node);
}

}  // namespace ibguard::flows
