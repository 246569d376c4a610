#include "flows/check/node_check.hpp"

#include <algorithm>

#include "flows/check/read_node.hpp"
#include "flows/check/remember.hpp"
#include "judge/node/node.hpp"
#include "judge/node/roles.hpp"
#include "model/findings_guard.hpp"
#include "model/findings_node.hpp"
#include "node/pci.hpp"

namespace ibguard::flows {
namespace {

// Steps with a deadline of their own end this much earlier, so that what they found is still
// judged.
constexpr Duration kJudgingMargin = 200ms;

bool misses_an_adapter(const std::vector<Finding>& found) {
  return std::ranges::any_of(found, [](const Finding& finding) {
    return finding.code == findings::kAdapterMissing.code ||
           finding.code == findings::kTooFewPorts.code;
  });
}

Result<NodeCheck> run_node_check(const Site& site, const NodeCheckOptions& options) {
  const node::Machine machine(options.sysroot, options.on_read);
  const NodeProfile profile = profile_of(site.config, site.node);
  auto stored = state_folder(options.state_dir).load();

  NodeSnapshot snapshot = IBGUARD_TRY(read_inventory(machine, profile, stored.memory));
  read_details(machine, site, stored.memory, snapshot);
  const bool scan_now = options.scan_pci_bus || !stored.memory.baseline;
  if (scan_now) snapshot.silent_adapters = node::find_silent_adapters(machine, snapshot.ports);

  const auto [memory, problem] = remember(site, options, std::move(stored), snapshot);
  if (options.devices && machine.live()) {
    open_devices(machine, options.devices, options.deadline, snapshot);
  }

  NodeCheck check{judge::judge_node(snapshot, profile, site.config.check, memory),
                  judge::compute_ports(profile, snapshot)};
  if (!scan_now && misses_an_adapter(check.findings)) {
    snapshot.silent_adapters = node::find_silent_adapters(machine, snapshot.ports);
    check.findings = judge::judge_node(snapshot, profile, site.config.check, memory);
  }
  if (problem && options.accept) return tl::unexpected(*problem);
  if (problem) {
    check.findings.push_back(make_finding(findings::kStateUnusable, "history", problem->message));
  }
  for (const PortSnapshot& port : snapshot.ports) {
    if (port.role == PortRole::compute && !port.counters.empty()) {
      check.error_counters[port.id.name] = port.counters;
    }
  }
  check.expects_rdma = judge::expects_rdma(profile, snapshot, memory.baseline) ||
                       std::ranges::any_of(check.findings, [](const Finding& finding) {
                         return finding.code == findings::kPortTraining.code;
                       });
  check.snapshot = std::move(snapshot);
  return check;
}

Result<NodeCheck> run_node_check_by_deadline(const Site& site, NodeCheckOptions options) {
  const Deadline deadline = options.deadline;
  options.deadline = deadline.earlier_by(std::min(kJudgingMargin, deadline.remaining() / 4));
  try {
    auto running = os::start_detached(
        [site, options = std::move(options)] { return run_node_check(site, options); });
    if (auto check = os::await(running, deadline)) return std::move(*check);
    return fail("reading the node's adapters or its history hangs");
  } catch (const std::exception& error) {
    return fail("{}", error.what());
  }
}

}  // namespace

NodeCheck check_node(const Site& site, const NodeCheckOptions& options) {
  NodeCheck check;
  if (auto finished = run_node_check_by_deadline(site, options)) {
    check = std::move(*finished);
    override_severities(site.config, check.findings);
  } else {
    check.findings = {make_finding(findings::kUnchecked, "", finished.error().message)};
    check.expects_rdma = true;  // nothing shows that it has none by design
  }
  for (Finding& finding : check.findings) finding.node = site.node;
  judge::sort_node_findings(check.findings);
  return check;
}

std::vector<ComputePort> read_compute_ports(const Site& site) {
  const NodeProfile profile = profile_of(site.config, site.node);
  const auto snapshot =
      read_inventory(node::Machine(), profile, state_folder(paths::kStateDir).load().memory);
  return snapshot ? judge::compute_ports(profile, *snapshot) : std::vector<ComputePort>{};
}

}  // namespace ibguard::flows
