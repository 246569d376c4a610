#include "verbs/port_query.hpp"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <infiniband/verbs.h>

#include <bit>
#include <cstring>
#include <memory>
#include <numeric>

namespace ibguard::verbs {
namespace {

constexpr size_t kMaxGidsOfDevice = 1024;
constexpr size_t kMaxGidsOffered = 64;

// IPv4 as a GID spells it, with `padding` where the mapping has its zeros.
GidBytes as_gid(const sockaddr& address, std::uint8_t padding) {
  GidBytes bytes{};
  if (address.sa_family == AF_INET6) {
    std::memcpy(bytes.data(), &reinterpret_cast<const sockaddr_in6&>(address).sin6_addr, 16);
  } else if (address.sa_family == AF_INET) {
    bytes.fill(padding);
    bytes[10] = bytes[11] = 0xff;
    std::memcpy(&bytes[12], &reinterpret_cast<const sockaddr_in&>(address).sin_addr, 4);
  }
  return bytes;
}

// A RoCE GID is an address of a network interface, which alone knows the subnet's size.
Status add_prefix_lengths(std::vector<GidEntry>& gids) {
  ifaddrs* first = nullptr;
  if (::getifaddrs(&first) != 0) return fail_errno(errno, "cannot list network addresses");
  const std::unique_ptr<ifaddrs, decltype(&::freeifaddrs)> owner(first, ::freeifaddrs);
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (entry->ifa_addr == nullptr || entry->ifa_netmask == nullptr) continue;
    const GidBytes mask = as_gid(*entry->ifa_netmask, 0xff);
    for (GidEntry& gid : gids) {
      if (gid.bytes != as_gid(*entry->ifa_addr, 0)) continue;
      gid.prefix_bits = std::transform_reduce(mask.begin(), mask.end(), 0, std::plus{},
                                              std::popcount<std::uint8_t>);
    }
  }
  return {};
}

Result<std::vector<GidEntry>> query_gids(ibv_context* context, const ComputePort& port) {
  std::vector<ibv_gid_entry> table(kMaxGidsOfDevice);
  const ssize_t count = ibv_query_gid_table(context, table.data(), table.size(), 0);
  if (count < 0) return fail_errno(static_cast<int>(-count), "cannot read {}'s GIDs", port.name);
  table.resize(static_cast<size_t>(count));

  std::vector<GidEntry> gids;
  for (const ibv_gid_entry& entry : table) {
    if (static_cast<int>(entry.port_num) != port.number || gids.size() == kMaxGidsOffered) continue;
    GidEntry& gid = gids.emplace_back();
    gid.index = static_cast<int>(entry.gid_index);
    if (entry.gid_type == IBV_GID_TYPE_ROCE_V1) gid.type = GidType::roce_v1;
    if (entry.gid_type == IBV_GID_TYPE_ROCE_V2) gid.type = GidType::roce_v2;
    std::memcpy(gid.bytes.data(), entry.gid.raw, gid.bytes.size());
  }
  if (gids.empty()) return fail_errno(EADDRNOTAVAIL, "{} has no GID", port.name);
  if (port.fabric == RdmaFabric::roce) IBGUARD_TRY(add_prefix_lengths(gids));
  return gids;
}

// Each entry is a file to read. A full member of the default partition reaches every port of its
// subnet, so the table is read no further.
Result<std::vector<PartitionKey>> query_partitions(ibv_context* context, const ComputePort& port,
                                                   int table_length) {
  std::vector<PartitionKey> keys;
  for (int index = 0; index < table_length; ++index) {
    __be16 raw = 0;
    if (ibv_query_pkey(context, static_cast<std::uint8_t>(port.number), index, &raw) != 0) {
      return fail_errno(errno, "cannot read {}'s P_Keys", port.name);
    }
    const std::uint16_t value = ntohs(raw);
    if ((value & kPartitionMask) != 0) keys.push_back({index, value});
    if (value == (kFullMemberBit | kPartitionMask)) break;
  }
  return keys;
}

}  // namespace

Result<PortOffer> query_port(ibv_context* context, const ComputePort& port) {
  ibv_port_attr found{};
  if (const int error = ibv_query_port(context, static_cast<std::uint8_t>(port.number), &found)) {
    return fail_errno(error, "cannot query {}", port.name);
  }
  if (found.state != IBV_PORT_ACTIVE) return fail_errno(ENETDOWN, "{}", port.name);

  PortOffer offer{.port = port,
                  .lid = found.lid,
                  .mtu_bytes = 128 << found.active_mtu,
                  .grh_required = (found.flags & IBV_QPF_GRH_REQUIRED) != 0};
  offer.gids = IBGUARD_TRY(query_gids(context, port));
  if (port.fabric == RdmaFabric::infiniband) {
    offer.partitions = IBGUARD_TRY(query_partitions(context, port, found.pkey_tbl_len));
  }
  return offer;
}

bool is_active(ibv_context* context, int port_number) {
  ibv_port_attr found{};
  return ibv_query_port(context, static_cast<std::uint8_t>(port_number), &found) == 0 &&
         found.state == IBV_PORT_ACTIVE;
}

}  // namespace ibguard::verbs
