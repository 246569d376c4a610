#include "judge/record/step_tracker.hpp"

#include <algorithm>
#include <utility>

#include "judge/record/usage.hpp"

namespace ibguard::judge {
namespace {

// MPI libraries open every device for a moment while they choose a transport.
constexpr Duration kShortestRealHold = 3s;

bool is_our_probe(const StepProcess& process) {
  return process.name == "ibguard" || process.name.starts_with("ibguard-");
}

// The newest process with a socket: launchers and shells start before what they run.
std::string likely_program(const std::vector<StepProcess>& processes) {
  const StepProcess* newest = nullptr;
  for (const StepProcess& process : processes) {
    if (process.sockets.empty() || is_our_probe(process)) continue;
    if (newest == nullptr || process.pid > newest->pid) newest = &process;
  }
  return newest == nullptr ? "" : newest->name;
}

}  // namespace

bool is_soft_roce(const ComputePort& port) {
  return port.driver.empty() && port.fabric == RdmaFabric::roce;
}

StepTracker::StepTracker(const std::vector<ComputePort>& ports) {
  for (const ComputePort& port : ports) ports_.push_back({port});
}

bool StepTracker::is_soft_roce_interface(const std::string& interface) const {
  return std::ranges::any_of(ports_, [&interface](const Port& each) {
    return is_soft_roce(each.port) && each.port.netdev == interface;
  });
}

PortUse StepTracker::advance_port(Port& port, const StepSample& sample) {
  std::uint64_t sent = 0;
  if (const auto now = sample.port_sent_bytes.find(port.port.name);
      now != sample.port_sent_bytes.end()) {
    if (port.sent_bytes && now->second > *port.sent_bytes) sent = now->second - *port.sent_bytes;
    port.sent_bytes = now->second;
  }

  std::set<int> holders;
  bool released = false;
  for (const StepProcess& process : sample.processes) {
    if (!is_our_probe(process) && process.rdma_devices.contains(port.port.device)) {
      holders.insert(process.pid);
    } else if (port.holders.contains(process.pid)) {
      released = true;
    }
  }
  const bool held_before = !std::exchange(port.holders, holders).empty();
  if (!held_before && holders.empty()) return {port.port.name, 0, sent};
  if (!held_before) port.held_since = sample.elapsed;

  port.pending_bytes += sent;
  const bool long_enough = sample.elapsed - port.held_since >= kShortestRealHold;
  if (!holders.empty() && !long_enough) return {port.port.name};
  const std::uint64_t bytes = std::exchange(port.pending_bytes, 0);
  if (released && !long_enough) return {port.port.name, 0, bytes};
  return {port.port.name, bytes, 0};
}

Usage StepTracker::advance(const StepSample& sample) {
  // The answer stands until a process says otherwise: a probe's last packets outlive it.
  if (std::ranges::any_of(sample.processes, is_our_probe)) only_probe_seen_ = true;
  for (const StepProcess& process : sample.processes) {
    if (!process.rdma_devices.empty() && !is_our_probe(process)) only_probe_seen_ = false;
  }

  Usage seen{.unlisted_ip_bytes = sample.uncounted_ip_bytes,
             .unlisted_roce_bytes = only_probe_seen_ ? 0 : sample.uncounted_roce_bytes};
  for (Flow flow : sample.flows) {
    if (flow.carrier == Carrier::soft_roce) {
      if (only_probe_seen_) continue;
      if (!is_soft_roce_interface(flow.interface)) flow.carrier = Carrier::ethernet;
    }
    seen.flows.push_back(std::move(flow));
  }
  for (Port& port : ports_) {
    PortUse use = advance_port(port, sample);
    if (use.held_bytes + use.other_bytes > 0) seen.ports.push_back(std::move(use));
  }
  if (sample.processes.size() > most_processes_) {
    seen.tasks = sample.processes.size() - std::exchange(most_processes_, sample.processes.size());
  }
  seen.program = likely_program(sample.processes);
  if (!seen.program.empty()) seen.program_bytes = sent_bytes(seen);

  Usage bounded;
  add_usage(bounded, seen);
  return bounded;
}

}  // namespace ibguard::judge
