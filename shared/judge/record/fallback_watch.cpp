#include "judge/record/fallback_watch.hpp"

#include <algorithm>

namespace ibguard::judge {
namespace {

constexpr std::uint64_t kBulkFactor = 8;
constexpr std::uint64_t kLeastTalkBytes = 256 << 10;
// Acknowledgements are a few percent of what they acknowledge.
constexpr std::uint64_t kMostLopsided = 8;

}  // namespace

void FallbackWatch::advance(Duration elapsed, const Usage& recent, const IsPeer& is_peer) {
  const Traffic bytes = attribute_traffic(recent, is_peer);
  add_traffic(total_, bytes);
  elapsed_ = elapsed;
  tasks_ += recent.tasks;

  window_.sent += bytes.tcp + bytes.ipoib;
  window_.rdma += bytes.rdma + bytes.rdma_at_most;
  for (const Flow& flow : recent.flows) {
    if (flow.carrier != Carrier::soft_roce && is_peer(flow.address)) {
      window_.received += flow.received_bytes;
    }
  }
  if (elapsed - window_.opened < kWindow) return;

  const auto [lesser, greater] = std::minmax(window_.sent, window_.received);
  const bool talking = lesser >= std::max(kLeastTalkBytes, greater / kMostLopsided) &&
                       window_.rdma < kLeastRdmaBytes;
  talking_windows_ = talking ? talking_windows_ + 1 : 0;
  window_ = {elapsed};
}

bool FallbackWatch::bulk_over_ip() const {
  const std::uint64_t ip = total_.tcp + total_.ipoib;
  return elapsed_ >= kWindow && ip >= kBulkFactor * chatter_allowance(tasks_, elapsed_) &&
         total_.rdma + total_.rdma_at_most < ip / kSignificantRatio;
}

}  // namespace ibguard::judge
