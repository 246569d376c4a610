#include "verbs/transfer.hpp"

#include <random>

#include "base/units.hpp"
#include "verbs/queue_pair.hpp"
#include "verbs/speed.hpp"

namespace ibguard::verbs {
namespace {

constexpr size_t kSmallBytes = 8;
constexpr size_t kPatternBytes = 8192;  // two packets at the largest MTU

// Firmware may lengthen each try to 0.5 s, so the adapter's own verdict is not always awaited.
struct Timeouts {
  int ack;
  Duration silence;
};
constexpr Timeouts kQuickTimeouts{14, 700ms};  // eight tries take 0.54 s
constexpr Timeouts kPatientTimeouts{16, 3s};   // 2.1 s

Transfer inconclusive(const Error& error) { return {Outcome::inconclusive, error.message}; }

bool means_no_path(int error) {
  return error == ETIMEDOUT || error == EHOSTUNREACH || error == ENETUNREACH;
}

// Any other error is local, or an answer from the peer; neither says that the path is broken.
Transfer await_request(QueuePair& queue, Duration silence, Outcome if_lost) {
  const auto status = queue.wait(silence);
  if (status == IBV_WC_SUCCESS) return {Outcome::passed};
  if (status && status != IBV_WC_RETRY_EXC_ERR) {
    return {Outcome::inconclusive, ibv_wc_status_str(*status)};
  }
  if (if_lost == Outcome::large_lost) return {if_lost, "only small packets pass"};
  return {if_lost, status ? "retries exceeded" : "no answer in " + format_duration(silence)};
}

Result<Transfer> write_and_read_back(QueuePair& queue, Timeouts timeouts) {
  const auto sent = queue.buffer().first(kPatternBytes);
  const auto returned = queue.buffer().subspan(kPatternBytes, kPatternBytes);
  std::ranges::generate(sent, std::minstd_rand(queue.target().first_packet));

  IBGUARD_TRY(queue.start_sending(timeouts.ack));
  // Alone, since one lost acknowledgement could cover it and the large packets after it.
  IBGUARD_TRY(queue.post(IBV_WR_RDMA_WRITE, 0, kSmallBytes));
  Transfer result = await_request(queue, timeouts.silence, Outcome::unreachable);
  if (result.outcome != Outcome::passed) return result;

  IBGUARD_TRY(queue.post(IBV_WR_RDMA_WRITE, 0, kPatternBytes));
  IBGUARD_TRY(queue.post(IBV_WR_RDMA_READ, kPatternBytes, kPatternBytes));
  for (int pending = 2; pending > 0; --pending) {
    result = await_request(queue, timeouts.silence, Outcome::large_lost);
    if (result.outcome != Outcome::passed) return result;
  }
  if (std::ranges::equal(sent, returned)) return result;
  return Transfer{Outcome::corrupt, "data read back differs"};
}

}  // namespace

size_t buffer_bytes_for(Effort effort) {
  return effort == Effort::deep ? kStreamMessageBytes : 2 * kPatternBytes;
}

Transfer connect_queue(QueuePair& queue, const RailPath& path, Effort effort) {
  Status accepted = queue.accept(path);
  if (!accepted && accepted.error().errno_value == ETIMEDOUT && effort == Effort::patient) {
    accepted = queue.accept(path);
  }
  if (accepted) return {Outcome::passed};
  if (!means_no_path(accepted.error().errno_value)) return inconclusive(accepted.error());
  return {Outcome::unreachable, "address not resolved"};
}

Transfer exchange_data(QueuePair& queue, Effort effort) {
  Timeouts timeouts = effort == Effort::patient ? kPatientTimeouts : kQuickTimeouts;
  // A stream can queue for long behind itself on a slow link.
  if (effort == Effort::deep) timeouts.ack = kPatientTimeouts.ack;

  auto result = write_and_read_back(queue, timeouts);
  if (!result) return inconclusive(result.error());
  if (result->outcome == Outcome::passed && effort == Effort::deep) {
    const auto speed = measure_speed(queue);
    if (!speed) return inconclusive(speed.error());
    result->speed = *speed;
  }
  return *result;
}

}  // namespace ibguard::verbs
