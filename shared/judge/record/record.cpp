#include "judge/record/record.hpp"

#include <algorithm>
#include <set>

#include "base/hostlist.hpp"
#include "judge/record/fabric_verdict.hpp"

namespace ibguard::judge {
namespace {

constexpr size_t kMaxRecordFindings = 200;
constexpr std::uint64_t kLeastRailBytes = 64 << 10;

Fabric fabric_of(RdmaFabric fabric) {
  return enum_from_name<Fabric>(name_of(fabric)).value_or(Fabric::rdma);
}

std::uint64_t rdma_bytes_on(const ComputePort& port, const Usage& usage, const IsPeer& is_peer) {
  std::uint64_t bytes = 0;
  for (const PortUse& use : usage.ports) {
    if (use.port == port.name) bytes += use.held_bytes;
  }
  for (const Flow& flow : usage.flows) {
    if (flow.carrier == Carrier::soft_roce && flow.interface == port.netdev &&
        is_peer(flow.address)) {
      bytes += flow.sent_bytes;
    }
  }
  return bytes;
}

NodeRecord record_node(const Share& share, const IsPeer& is_peer,
                       std::map<Fabric, std::uint64_t>& rdma_by_fabric) {
  NodeRecord node{.node = share.node,
                  .metering = share.usage.metering,
                  .bytes = attribute_traffic(share.usage, is_peer),
                  .partner = share.partner,
                  .link_changes = share.usage.link_changes,
                  .link_errors = share.link_errors};
  for (const ComputePort& port : share.ports) {
    const std::uint64_t bytes = rdma_bytes_on(port, share.usage, is_peer);
    rdma_by_fabric[fabric_of(port.fabric)] += bytes;
    node.rails_available.push_back(port.name);
    if (bytes >= kLeastRailBytes) node.rails_used.push_back(port.name);
  }
  return node;
}

void add_description(Record& record, const Share& share) {
  record.started = std::min(record.started, share.started);
  record.ended = std::max(record.ended, share.time);
  record.unchecked |= share.unchecked;
  record.refused |= share.refused;
  if (share.mode == Mode::observe) record.mode = Mode::observe;
  if (record.job_name.empty()) record.job_name = share.job_name;
  if (record.mpi_library.empty() && (record.program.empty() || !share.mpi_library.empty())) {
    record.program = share.program;
    record.mpi_library = share.mpi_library;
  }
  for (const Finding& finding : share.findings) {
    // A setting is the same on every node, so it is listed once.
    const auto repeats = [&finding](const Finding& listed) {
      return listed.code == finding.code && listed.subject == finding.subject &&
             listed.found == finding.found &&
             (listed.node == finding.node || finding.fault == Fault::user ||
              finding.fault == Fault::site);
    };
    if (record.findings.size() < kMaxRecordFindings &&
        std::ranges::none_of(record.findings, repeats)) {
      record.findings.push_back(finding);
    }
  }
}

// While a run lasts, a node that has said nothing has simply run no step.
void settle_state(Record& record, std::span<const Share> shares, bool ended) {
  std::set<std::string_view> finished;
  for (const Share& share : shares) {
    if (share.last) finished.insert(share.node);
  }
  if (finished.size() >= record.node_count) {
    record.state = RunState::complete;
  } else if (ended || !finished.empty()) {
    record.state = RunState::partial;
    auto missing = HostList::parse(record.nodes).value_or(HostList()).expand();
    std::erase_if(missing,
                  [&finished](const std::string& node) { return finished.contains(node); });
    record.missing_nodes = HostList::compress(missing);
  }
}

std::string cause_of_fallback(const Record& record) {
  const auto worst = std::ranges::max_element(record.findings, {}, &Finding::severity);
  if (record.rails_available == 0 && !record.unchecked &&
      (worst == record.findings.end() || worst->severity < Severity::fail)) {
    return "no RDMA on its nodes";
  }
  // A setting explains a fallback better than a worn cable does.
  for (const Finding& finding : record.findings) {
    if (finding.severity >= Severity::warn &&
        (finding.fault == Fault::user || finding.fault == Fault::site)) {
      return finding.code;
    }
  }
  return worst != record.findings.end() && worst->severity >= Severity::warn ? worst->code : "";
}

}  // namespace

Record build_record(std::span<const Share> shares, const IsPeer& is_peer, bool ended) {
  const Share& first = shares.front();
  Record record{.run = first.run,
                .uid = first.uid,
                .partition = first.partition,
                .nodes = first.nodes,
                .node_count = first.node_count,
                .started = first.started,
                .options = first.options};
  FabricEvidence evidence;
  std::map<Fabric, std::uint64_t> rdma_by_fabric;
  for (const Share& share : shares) {
    add_description(record, share);
    const NodeRecord& node =
        record.by_node.emplace_back(record_node(share, is_peer, rdma_by_fabric));
    add_traffic(record.bytes, node.bytes);
    record.rails_used = std::max<std::uint32_t>(record.rails_used, node.rails_used.size());
    record.rails_available = std::max<std::uint32_t>(record.rails_available, share.ports.size());

    if (share.usage.metering == Metering::idle) continue;
    evidence.chatter_allowance +=
        chatter_allowance(share.usage.tasks, (share.time - share.started) * 1s);
    evidence.least_rdma_bytes += kLeastRdmaBytes;
    evidence.shared_node |= share.usage.shared_node;
    if (share.usage.metering > evidence.metering) {
      evidence.metering = share.usage.metering;
      evidence.metering_problem = share.usage.metering_problem;
    }
  }
  settle_state(record, shares, ended);

  evidence.bytes = record.bytes;
  evidence.nodes_missing = record.state == RunState::partial && shares.size() < record.node_count;
  const auto busiest =
      std::ranges::max_element(rdma_by_fabric, {}, [](auto& each) { return each.second; });
  if (busiest != rdma_by_fabric.end()) evidence.rdma_fabric = busiest->first;

  FabricVerdict verdict;
  if (record.node_count == 1) {
    verdict = {Fabric::none, false, "it ran on one node"};
  } else if (record.refused && evidence.metering == Metering::idle) {
    verdict = {Fabric::none, false, "it was refused before it started"};
  } else if (evidence.metering == Metering::idle) {
    verdict = {Fabric::unknown, false, "the plugin measured no step of it"};
  } else {
    verdict = judge_fabric(evidence);
  }
  record.fabric = verdict.fabric;
  record.inferred = verdict.inferred;
  record.basis = std::move(verdict.basis);
  if (is_fallback(record.fabric) || record.fabric == Fabric::mixed) {
    record.cause = cause_of_fallback(record);
  }
  return record;
}

}  // namespace ibguard::judge
