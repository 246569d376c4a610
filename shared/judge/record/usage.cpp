#include "judge/record/usage.hpp"

#include <algorithm>
#include <tuple>

namespace ibguard::judge {
namespace {

void add_flows(Usage& total, const std::vector<Flow>& more) {
  std::map<std::tuple<std::string, std::string, Carrier>, Flow> merged;
  for (const auto* flows : {&std::as_const(total.flows), &more}) {
    for (const Flow& flow : *flows) {
      const auto [sum, added] =
          merged.try_emplace({flow.address, flow.interface, flow.carrier}, flow);
      if (added) continue;
      sum->second.sent_bytes += flow.sent_bytes;
      sum->second.received_bytes += flow.received_bytes;
    }
  }
  total.flows.clear();
  for (auto& [key, flow] : merged) total.flows.push_back(std::move(flow));
  std::ranges::stable_sort(total.flows, std::greater{}, &Flow::sent_bytes);
  for (; total.flows.size() > Usage::kMaxFlows; total.flows.pop_back()) {
    const Flow& smallest = total.flows.back();
    (smallest.carrier == Carrier::soft_roce ? total.unlisted_roce_bytes
                                            : total.unlisted_ip_bytes) += smallest.sent_bytes;
  }
}

}  // namespace

void add_usage(Usage& total, const Usage& more) {
  if (more.metering > total.metering) {
    total.metering = more.metering;
    total.metering_problem = more.metering_problem;
  }
  total.tasks += more.tasks;
  total.unlisted_ip_bytes += more.unlisted_ip_bytes;
  total.unlisted_roce_bytes += more.unlisted_roce_bytes;
  add_flows(total, more.flows);
  for (const PortUse& use : more.ports) {
    auto sum = std::ranges::find(total.ports, use.port, &PortUse::port);
    if (sum == total.ports.end()) sum = total.ports.insert(sum, {use.port});
    sum->held_bytes += use.held_bytes;
    sum->other_bytes += use.other_bytes;
  }
  total.shared_node |= more.shared_node;
  for (const LinkChange& change : more.link_changes) {
    if (is_news(total, change)) total.link_changes.push_back(change);
  }
  if (more.program_bytes > total.program_bytes) {
    total.program = more.program;
    total.program_bytes = more.program_bytes;
  }
}

std::uint64_t sent_bytes(const Usage& usage) {
  std::uint64_t bytes = usage.unlisted_ip_bytes + usage.unlisted_roce_bytes;
  for (const Flow& flow : usage.flows) bytes += flow.sent_bytes;
  for (const PortUse& use : usage.ports) bytes += use.held_bytes;
  return bytes;
}

bool is_news(const Usage& usage, const LinkChange& change) {
  bool up = true;
  for (const LinkChange& earlier : usage.link_changes) {
    if (earlier.port == change.port) up = earlier.up;
  }
  return up != change.up && usage.link_changes.size() < Usage::kMaxLinkChanges;
}

PortCounters counter_rises(const PortCounters& before, const PortCounters& after) {
  PortCounters rises;
  for (const auto& [port, counters] : before) {
    const auto later = after.find(port);
    if (later == after.end()) continue;
    for (const auto& [name, first] : counters) {
      const auto last = later->second.find(name);
      if (last == later->second.end()) continue;
      const std::uint64_t rise = last->second >= first ? last->second - first : last->second;
      if (rise > 0) rises[port][name] = rise;
    }
  }
  return rises;
}

}  // namespace ibguard::judge
