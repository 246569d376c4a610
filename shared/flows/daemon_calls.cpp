#include "flows/daemon_calls.hpp"

namespace ibguard::flows {
namespace {

// Time for one lost SYN, and short enough to leave some for a backup controller.
constexpr Duration kControllerConnectTimeout = 2500ms;

Result<wire::Client> connect_to_controller(const Site& site, Deadline deadline) {
  const std::string& chosen = site.config.daemons.controller;
  Result<wire::Client> client = fail("slurm.conf names no controller; set daemons.controller");
  for (const std::string& host : chosen.empty() ? site.slurm.controllers : std::vector{chosen}) {
    client = wire::Client::connect(site.trust(), host, site.config.daemons.controller_port,
                                   deadline.within(kControllerConnectTimeout));
    if (client) return client;
  }
  client.error().message.insert(0, "cannot reach ibguardctld: ");
  return client;
}

}  // namespace

Result<wire::Client> connect_to_node(const Site& site, const std::string& node, Deadline deadline) {
  return wire::Client::connect(site.trust(), site.slurm.address_of(node),
                               site.config.daemons.node_port, deadline);
}

Result<Json> ask_node(const Site& site, const std::string& node, std::string_view type, Json body,
                      Deadline deadline) {
  wire::Client client = IBGUARD_TRY(connect_to_node(site, node, deadline));
  return client.call(type, std::move(body), deadline);
}

Result<Json> ask_controller(const Site& site, std::string_view type, Json body, Deadline deadline) {
  wire::Client client = IBGUARD_TRY(connect_to_controller(site, deadline));
  return client.call(type, std::move(body), deadline);
}

}  // namespace ibguard::flows
