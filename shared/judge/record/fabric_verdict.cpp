#include "judge/record/fabric_verdict.hpp"

#include <algorithm>

#include "base/units.hpp"
#include "judge/record/traffic.hpp"

namespace ibguard::judge {
namespace {

std::string describe_ip(const Traffic& bytes) {
  if (bytes.ipoib == 0) return format_bytes(bytes.tcp) + " by TCP";
  if (bytes.tcp == 0) return format_bytes(bytes.ipoib) + " by IPoIB";
  return fmt::format("{} by IPoIB, {} by TCP on Ethernet", format_bytes(bytes.ipoib),
                     format_bytes(bytes.tcp));
}

std::string describe_rdma_and_ip(const Traffic& bytes, bool inferred) {
  return fmt::format("{}{} by RDMA and {} between its nodes", inferred ? "up to " : "",
                     format_bytes(bytes.rdma + bytes.rdma_at_most), describe_ip(bytes));
}

FabricVerdict judge_without_traffic(const FabricEvidence& evidence) {
  const Traffic& bytes = evidence.bytes;
  if (evidence.nodes_missing) {
    return {Fabric::unknown, false, "the nodes that reported sent little, and the rest are silent"};
  }
  if (bytes.other_port_use >= evidence.least_rdma_bytes) {
    return {Fabric::unknown, false,
            "RDMA ports were busy, but no process of the job was seen to use them"};
  }
  return {Fabric::none, false, "no significant traffic between its nodes"};
}

FabricVerdict judge_measured(const FabricEvidence& evidence) {
  const Traffic& bytes = evidence.bytes;
  const std::uint64_t ip = bytes.tcp + bytes.ipoib;
  const std::uint64_t rdma_at_most = bytes.rdma + bytes.rdma_at_most;
  const auto ip_matters = [&evidence](std::uint64_t ip_bytes, std::uint64_t rdma_bytes) {
    return ip_bytes >= std::max(evidence.chatter_allowance, rdma_bytes / kSignificantRatio);
  };
  const std::uint64_t least_rdma = std::max(evidence.least_rdma_bytes, ip / kSignificantRatio);
  const bool inferred = bytes.rdma < least_rdma;
  // On a shared node the ports' bytes may be anyone's, so they cannot outweigh the job's own TCP.
  const std::uint64_t rdma = evidence.shared_node ? bytes.rdma : rdma_at_most;

  if (!ip_matters(ip, rdma)) {
    if (ip_matters(ip + bytes.unattributed, rdma)) {
      return {Fabric::unknown, false, "it sent to too many hosts to tell which were its own"};
    }
    if (rdma_at_most < least_rdma) return judge_without_traffic(evidence);
    return {evidence.rdma_fabric, inferred, describe_rdma_and_ip(bytes, inferred)};
  }
  if (rdma_at_most < least_rdma) {
    return {bytes.ipoib > bytes.tcp ? Fabric::ipoib : Fabric::tcp, false,
            describe_ip(bytes) + " between its nodes"};
  }
  if (inferred && evidence.shared_node) {
    return {Fabric::unknown, false,
            describe_ip(bytes) + ", and an RDMA port that it shared with other jobs was busy"};
  }
  return {Fabric::mixed, inferred, describe_rdma_and_ip(bytes, inferred)};
}

}  // namespace

FabricVerdict judge_fabric(const FabricEvidence& evidence) {
  if (evidence.metering == Metering::failed) {
    return {Fabric::unknown, false, "its traffic was not measured: " + evidence.metering_problem};
  }
  FabricVerdict verdict = judge_measured(evidence);
  if (evidence.metering == Metering::sampled) {
    verdict.basis +=
        fmt::format("; TCP was sampled ({}), so it is a lower bound", evidence.metering_problem);
  }
  return verdict;
}

}  // namespace ibguard::judge
