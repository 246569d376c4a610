#pragma once

#include <fmt/format.h>

#include "model/record.hpp"

namespace ibguard::test {

inline constexpr std::uint64_t kMiB = 1 << 20;
inline constexpr UnixTime kStart = 1'800'000'000;

inline const ComputePort kMlx5{
    .device = "mlx5_0", .name = "mlx5_0", .driver = "mlx5_core", .netdev = "ib0"};
inline const ComputePort kRxe{
    .device = "rxe0", .name = "rxe0", .fabric = RdmaFabric::roce, .netdev = "eth1"};

inline std::string address_of(int node) { return fmt::format("10.0.0.{}", node); }
inline bool in_job(const std::string& address) { return address.starts_with("10.0.0."); }

// The last share of node `node` of a one-minute job on n1 and n2.
inline Share share_from(int node, std::vector<Flow> flows = {}, const ComputePort& port = kRxe) {
  return {.run = {7},
          .uid = 1000,
          .node = fmt::format("n{}", node),
          .nodes = "n[1-2]",
          .node_count = 2,
          .started = kStart,
          .time = kStart + 60,
          .sequence = 5,
          .last = true,
          .addresses = {address_of(node)},
          .ports = {port},
          .usage = {.metering = Metering::counted, .tasks = 1, .flows = std::move(flows)}};
}

inline Flow to_node(int node, std::uint64_t bytes, Carrier carrier = Carrier::ethernet) {
  return {address_of(node), "eth1", carrier, bytes};
}

}  // namespace ibguard::test
