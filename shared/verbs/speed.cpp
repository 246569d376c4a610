#include "verbs/speed.hpp"

#include <sched.h>

#include "base/text.hpp"
#include "os/file.hpp"
#include "verbs/queue_pair.hpp"

namespace ibguard::verbs {
namespace {

constexpr size_t kRoundTrips = 101;
constexpr int kStreams = 3;
constexpr int kStreamMessages = 64;
constexpr Duration kTimeForEachFigure = 120ms;
constexpr Duration kStalled = 600ms;

double microseconds_since(Deadline::Clock::time_point start) {
  return std::chrono::duration<double, std::micro>(Deadline::Clock::now() - start).count();
}

// False if the oldest request is still under way after kStalled.
Result<bool> completes(QueuePair& queue) {
  const auto status = queue.wait(kStalled);
  if (status && status != IBV_WC_SUCCESS) return fail("{}", ibv_wc_status_str(*status));
  return status.has_value();
}

Result<double> median_round_trip_us(QueuePair& queue) {
  std::vector<double> trips;
  const Deadline enough = Deadline::in(kTimeForEachFigure);
  while (trips.size() < kRoundTrips && (trips.size() < 3 || !enough.passed())) {
    const auto start = Deadline::Clock::now();
    IBGUARD_TRY(queue.post(IBV_WR_RDMA_WRITE, 0, 8));
    if (!IBGUARD_TRY(completes(queue))) return fail("a small write stalled");
    trips.push_back(microseconds_since(start));
  }
  std::ranges::sort(trips);
  return trips[trips.size() / 2];
}

struct Stream {
  double gbps = 0;  // an upper bound, if it stalled
  bool stalled = false;
};

Result<Stream> stream(QueuePair& queue, ibv_wr_opcode operation, Deadline enough) {
  const auto start = Deadline::Clock::now();
  Stream result;
  int posted = 0;
  int ended = 0;
  do {
    while (posted < kStreamMessages && posted - ended < QueuePair::kDepth &&
           (posted == 0 || !enough.passed())) {
      IBGUARD_TRY(queue.post(operation, 0, kStreamMessageBytes));
      ++posted;
    }
    result.stalled = !IBGUARD_TRY(completes(queue));
    ++ended;
  } while (ended < posted && !result.stalled);
  result.gbps = 8e-3 * kStreamMessageBytes * ended / microseconds_since(start);
  return result;
}

Result<Stream> best_stream(QueuePair& queue, ibv_wr_opcode operation) {
  const Deadline enough = Deadline::in(kTimeForEachFigure);
  Stream best;
  for (int run = 0; run < kStreams && !best.stalled && (run == 0 || !enough.passed()); ++run) {
    const Stream last = IBGUARD_TRY(stream(queue, operation, enough));
    best = {std::max(best.gbps, last.gbps), last.stalled};
  }
  return best;
}

}  // namespace

Result<Speed> measure_speed(QueuePair& queue) {
  const double round_trip_us = IBGUARD_TRY(median_round_trip_us(queue));
  const Stream out = IBGUARD_TRY(best_stream(queue, IBV_WR_RDMA_WRITE));
  if (out.stalled) return Speed{out.gbps, round_trip_us};
  const Stream back = IBGUARD_TRY(best_stream(queue, IBV_WR_RDMA_READ));
  return Speed{std::min(out.gbps, back.gbps), round_trip_us};
}

void move_near(const std::string& device) {
  const auto list = os::read_file("/sys/class/infiniband/" + device + "/device/local_cpulist");
  if (!list) return;
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  for (const std::string_view range : split(*list, ",\n")) {
    const int first = parse_number<int>(range.substr(0, range.find('-'))).value_or(0);
    const int last = parse_number<int>(range.substr(range.find('-') + 1)).value_or(-1);
    for (int cpu = first; cpu <= last && cpu < CPU_SETSIZE; ++cpu) CPU_SET(cpu, &cpus);
  }
  // It fails, and changes nothing, in a job that has none of these CPUs.
  ::sched_setaffinity(0, sizeof cpus, &cpus);
}

}  // namespace ibguard::verbs
