#include <atomic>

#include "flows/check/baseline_service.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/record/job_lookup.hpp"
#include "flows/record/messages.hpp"
#include "os/threads.hpp"
#include "records_bench.hpp"

namespace ibguard::bench {
namespace {

constexpr int kSenders = 256;
constexpr int kRails = 8;

std::string address_of(int node) { return fmt::format("10.9.{}.{}", node / 250, 1 + node % 250); }

// A node of eight rails that used RDMA, and has as many flows as a share can hold.
Share last_share(RunId run, int node, int nodes, UnixTime now) {
  Share share{.run = run,
              .node = fmt::format("bench{}", node),
              .nodes = fmt::format("bench[0-{}]", nodes - 1),
              .node_count = static_cast<std::uint32_t>(nodes),
              .started = now - 3600,
              .time = now,
              .last = true,
              .addresses = {address_of(node), fmt::format("fe80::{:x}", node + 1)},
              .usage = {.metering = Metering::counted, .tasks = kRails}};
  for (int rail = 0; rail < kRails; ++rail) {
    const std::string name = fmt::format("mlx5_{}", rail);
    share.ports.push_back({.device = name, .name = name, .rate_gbps = 400, .driver = "mlx5_core"});
    share.usage.ports.push_back({name, 1ULL << 40});
  }
  for (int peer = 1; peer <= static_cast<int>(Usage::kMaxFlows); ++peer) {
    share.usage.flows.push_back(
        {address_of((node + peer) % nodes), "eth0", Carrier::ethernet, 9000});
  }
  return share;
}

double seconds_since(Deadline::Clock::time_point start) {
  return std::chrono::duration<double>(Deadline::Clock::now() - start).count();
}

// The slowest answer, in seconds.
Result<double> play_prologs(const flows::Site& site, const std::atomic<bool>& over) {
  double slowest = 0;
  do {
    const auto start = Deadline::Clock::now();
    IBGUARD_TRY(flows::ask_controller(site, flows::kExchangeBaseline,
                                      {{"node", "bench0"}, {"baseline", nullptr}},
                                      Deadline::in(30s)));
    slowest = std::max(slowest, seconds_since(start));
    std::this_thread::sleep_for(50ms);
  } while (!over);
  return slowest;
}

}  // namespace

Status time_job_end(int nodes) {
  const flows::Site site = flows::load_site();
  const UnixTime now = unix_now();
  const RunId run{static_cast<std::uint32_t>(60'000'000 + now % 1'000'000)};
  std::vector<Json> shares;
  shares.reserve(nodes);
  for (int node = 0; node < nodes; ++node) shares.emplace_back(last_share(run, node, nodes, now));

  std::atomic<bool> over = false;
  std::atomic<int> next = 0;
  auto prologs = std::async(std::launch::async, [&] { return play_prologs(site, over); });
  const auto start = Deadline::Clock::now();
  const auto sent = os::map_in_parallel(std::vector<int>(kSenders), [&](int) -> Status {
    for (int node = next++; node < nodes; node = next++) {
      IBGUARD_TRY(flows::ask_controller(site, flows::kShareMessage, std::move(shares[node]),
                                        Deadline::in(60s)));
    }
    return {};
  });
  const double seconds = seconds_since(start);
  over = true;
  for (const Status& status : sent) IBGUARD_TRY(Status(status));
  const double slowest_prolog = IBGUARD_TRY(prologs.get());

  const Record record = IBGUARD_TRY(flows::fetch_job_history(site, run.job, flows::HistoryUse::full,
                                                             Deadline::in(60s)))
                            .runs.back();
  if (record.state != RunState::complete || record.fabric != Fabric::infiniband) {
    return fail("the record is {} and {}", name_of(record.state), name_of(record.fabric));
  }
  fmt::print("end of a {}-node job: {:.2f} s; slowest prolog request meanwhile: {:.2f} s\n", nodes,
             seconds, slowest_prolog);
  return {};
}

}  // namespace ibguard::bench
