#pragma once

#include <arpa/inet.h>

#include <string>
#include <vector>

#include "model/pair_offer.hpp"

namespace ibguard::test {

inline GidEntry gid(int index, GidType type, const std::string& address, int prefix_bits = 64) {
  const bool ipv4 = address.find(':') == std::string::npos;
  GidEntry entry{index, type, {}, static_cast<std::uint8_t>(prefix_bits + (ipv4 ? 96 : 0))};
  ::inet_pton(AF_INET6, ((ipv4 ? "::ffff:" : "") + address).c_str(), entry.bytes.data());
  return entry;
}

inline PortOffer port_offer(const std::string& name, RdmaFabric fabric,
                            std::vector<GidEntry> gids) {
  return {
      .port = {.device = name, .name = name, .fabric = fabric, .rate_gbps = 200, .driver = "mlx5"},
      .mtu_bytes = 4096,
      .gids = std::move(gids)};
}

inline PortOffer infiniband_port(const std::string& name, std::uint16_t lid,
                                 const std::string& prefix = "fe80::") {
  PortOffer offer = port_offer(name, RdmaFabric::infiniband,
                               {gid(0, GidType::infiniband, prefix + std::to_string(lid))});
  offer.lid = lid;
  offer.partitions = {{0, 0xffff}};
  return offer;
}

// The table that mlx5 makes for an interface with one IPv4 address, or with none.
inline PortOffer roce_port(const std::string& name, const std::string& ipv4, int prefix_bits = 24) {
  std::vector gids{gid(0, GidType::roce_v1, "fe80::1"), gid(1, GidType::roce_v2, "fe80::1")};
  if (!ipv4.empty()) {
    gids.push_back(gid(2, GidType::roce_v1, ipv4, prefix_bits));
    gids.push_back(gid(3, GidType::roce_v2, ipv4, prefix_bits));
  }
  return port_offer(name, RdmaFabric::roce, gids);
}

}  // namespace ibguard::test
