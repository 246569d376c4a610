#include "flows/check/read_node.hpp"

#include <algorithm>

#include "judge/node/identity.hpp"
#include "judge/node/roles.hpp"
#include "node/details.hpp"
#include "node/host.hpp"
#include "node/ports.hpp"
#include "node/verbs_files.hpp"
#include "os/identity.hpp"
#include "verbs/devices.hpp"

namespace ibguard::flows {
namespace {

std::string slurmd_pid_path(const Site& site) {
  std::string path = site.slurm.slurmd_pid_file;
  const auto expand = [&path](std::string_view field, const std::string& value) {
    if (const size_t at = path.find(field); at != std::string::npos) path.replace(at, 2, value);
  };
  const std::string host = os::host_name();
  expand("%n", site.node);
  expand("%h", host.substr(0, host.find('.')));
  return path;
}

// One working compute port of each device that has any.
std::map<std::string, PortSnapshot> compute_devices(const NodeSnapshot& snapshot) {
  std::map<std::string, PortSnapshot> devices;
  for (const PortSnapshot& port : snapshot.ports) {
    if (port.role == PortRole::compute && port.usable()) devices.emplace(port.id.device, port);
  }
  return devices;
}

VerbsAccess try_to_open(const node::Machine& machine, verbs::Devices& devices,
                        const PortSnapshot& port) {
  const auto names = devices.names();
  if (names && std::ranges::count(*names, port.id.device) == 0) {
    return node::explain_unlisted_device(machine, port);
  }
  const auto opened = devices.open(port.id.device);
  if (opened) return {};
  const int error = (names ? opened.error() : names.error()).errno_value;
  return {error == ENOSYS ? VerbsAccess::Step::no_uverbs : VerbsAccess::Step::open,
          std::generic_category().message(error), error};
}

}  // namespace

Result<NodeSnapshot> read_inventory(const node::Machine& machine, const NodeProfile& profile,
                                    const NodeMemory& memory) {
  const std::string boot_id = node::read_boot_id(machine);
  const bool same_boot = boot_id == memory.history.boot_id;
  NodeSnapshot snapshot = IBGUARD_TRY(node::read_ports(
      machine, same_boot ? memory.history.management_slots : std::map<std::string, bool>{}));
  snapshot.boot_id = boot_id;
  judge::assign_roles(profile, memory.baseline, snapshot);
  return snapshot;
}

void read_details(const node::Machine& machine, const Site& site, const NodeMemory& memory,
                  NodeSnapshot& snapshot) {
  const bool ipoib = profile_of(site.config, site.node).ipoib == true;
  const bool same_boot = snapshot.boot_id == memory.history.boot_id;
  const auto in_history = judge::match_ports(snapshot.ports, memory.history.ports);
  std::vector<size_t> judged;
  for (size_t i = 0; i < snapshot.ports.size(); ++i) {
    if (snapshot.ports[i].usable() && snapshot.ports[i].role != PortRole::ignore)
      judged.push_back(i);
  }
  auto detailed = machine.map_adapters(judged, [&](size_t i) {
    const PortHistory* past = judge::matched(memory.history.ports, in_history[i]);
    const bool counters = !same_boot || past == nullptr || !past->counters_unreadable;
    return node::with_details(machine, snapshot.ports[i], {counters, ipoib});
  });
  for (size_t i = 0; i < judged.size(); ++i) snapshot.ports[judged[i]] = std::move(detailed[i]);

  std::set<std::string> names;
  for (const auto& [name, port] : compute_devices(snapshot)) names.insert(name);
  snapshot.verbs = node::read_verbs_files(machine, names);
  snapshot.uptime = node::read_uptime(machine);
  node::read_slurmd(machine, slurmd_pid_path(site), snapshot);
  snapshot.finished_ms = node::now_ms();
}

void open_devices(const node::Machine& machine, const std::shared_ptr<verbs::Devices>& devices,
                  Deadline deadline, NodeSnapshot& snapshot) {
  std::map<std::string, std::future<VerbsAccess>> attempts;
  for (const auto& [name, port] : compute_devices(snapshot)) {
    if (snapshot.verbs[name].failed_at != VerbsAccess::Step::ok) continue;
    attempts[name] = os::start_detached(
        [machine, devices, port = port] { return try_to_open(machine, *devices, port); });
  }
  for (auto& [name, attempt] : attempts) {
    snapshot.verbs[name] =
        os::await(attempt, deadline)
            .value_or(VerbsAccess{VerbsAccess::Step::open, "opening it hangs", ETIMEDOUT});
  }
}

}  // namespace ibguard::flows
