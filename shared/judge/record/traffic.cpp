#include "judge/record/traffic.hpp"

#include <algorithm>

namespace ibguard::judge {

Traffic attribute_traffic(const Usage& usage, const IsPeer& is_peer) {
  Traffic bytes{.rdma_at_most = usage.unlisted_roce_bytes, .unattributed = usage.unlisted_ip_bytes};
  std::uint64_t any_ipoib = 0;
  for (const Flow& flow : usage.flows) {
    if (flow.carrier == Carrier::ipoib) any_ipoib += flow.sent_bytes;
    if (!is_peer(flow.address)) {
      bytes.outside_job += flow.sent_bytes;
    } else if (flow.carrier == Carrier::soft_roce) {
      bytes.rdma += flow.sent_bytes;
    } else {
      (flow.carrier == Carrier::ipoib ? bytes.ipoib : bytes.tcp) += flow.sent_bytes;
    }
  }
  std::uint64_t held = 0;
  for (const PortUse& use : usage.ports) {
    held += use.held_bytes;
    bytes.other_port_use += use.other_bytes;
  }
  // An InfiniBand port's counter includes IPoIB.
  bytes.rdma_at_most += held - std::min(held, any_ipoib);
  return bytes;
}

void add_traffic(Traffic& total, const Traffic& more) {
  for (const auto kind :
       {&Traffic::tcp, &Traffic::ipoib, &Traffic::rdma, &Traffic::rdma_at_most,
        &Traffic::unattributed, &Traffic::outside_job, &Traffic::other_port_use}) {
    total.*kind += more.*kind;
  }
}

std::uint64_t chatter_allowance(std::uint64_t tasks, Duration elapsed) {
  constexpr std::uint64_t kBase = 512 << 10;
  constexpr std::uint64_t kPerTask = 32 << 10;
  constexpr std::uint64_t kPerSecond = 1 << 10;
  const auto seconds = static_cast<std::uint64_t>(std::max<Duration::rep>(elapsed / 1s, 0));
  return kBase + kPerTask * tasks + kPerSecond * seconds;
}

}  // namespace ibguard::judge
