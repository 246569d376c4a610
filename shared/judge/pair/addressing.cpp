#include "judge/pair/addressing.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

namespace ibguard::judge {
namespace {

// The best first. Two GIDs can talk only within one kind.
enum class GidKind { v2_ipv4, v2_ipv6, v2_link_local, v1_ipv4, v1_ipv6, v1_link_local, infiniband };
IBGUARD_ENUM_NAMES(GidKind, "RoCE v2 IPv4", "RoCE v2 IPv6", "RoCE v2 link-local", "RoCE v1 IPv4",
                   "RoCE v1 IPv6", "RoCE v1 link-local", "InfiniBand")

constexpr GidBytes kIpv4Mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
constexpr GidBytes kLinkLocal{0xfe, 0x80};
constexpr int kIpv4Offset = 96;

bool same_prefix(const GidBytes& a, const GidBytes& b, int bits) {
  for (size_t i = 0; i < a.size() && bits > 0; ++i, bits -= 8) {
    if (((a[i] ^ b[i]) >> std::max(8 - bits, 0)) != 0) return false;
  }
  return true;
}

bool is_ipv4(const GidEntry& gid) { return same_prefix(gid.bytes, kIpv4Mapped, kIpv4Offset); }
bool is_link_local(const GidEntry& gid) { return same_prefix(gid.bytes, kLinkLocal, 10); }

GidKind kind_of(const GidEntry& gid) {
  if (gid.type == GidType::infiniband) return GidKind::infiniband;
  const bool v2 = gid.type == GidType::roce_v2;
  if (is_ipv4(gid)) return v2 ? GidKind::v2_ipv4 : GidKind::v1_ipv4;
  if (is_link_local(gid)) return v2 ? GidKind::v2_link_local : GidKind::v1_link_local;
  return v2 ? GidKind::v2_ipv6 : GidKind::v1_ipv6;
}

bool names_subnet(const GidEntry& gid) {
  return gid.type == GidType::infiniband ? gid.index == 0 : !is_link_local(gid);
}

bool in_one_subnet(const GidEntry& a, const GidEntry& b) {
  return same_prefix(a.bytes, b.bytes, std::max(a.prefix_bits, b.prefix_bits));
}

std::string spell_gid(const GidEntry& gid) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const int skipped_bits = is_ipv4(gid) ? kIpv4Offset : 0;
  ::inet_ntop(is_ipv4(gid) ? AF_INET : AF_INET6, gid.bytes.data() + skipped_bits / 8, text.data(),
              text.size());
  return fmt::format("{}/{}", text.data(), gid.prefix_bits - skipped_bits);
}

std::string against(std::string_view a, std::string_view b) {
  return fmt::format("{} against {}", a, b);
}

void use_gids(const GidEntry& a, const GidEntry& b, RailPlan& plan) {
  plan.paths[0].gid_index = a.index;
  plan.paths[0].peer_gid = b.bytes;
  plan.paths[1].gid_index = b.index;
  plan.paths[1].peer_gid = a.bytes;
  plan.paths[0].global = plan.paths[1].global = true;
}

bool address_roce(const PortOffer& a, const PortOffer& b, RailPlan& plan) {
  // A program lets each end choose alone, so it fails where the best kinds differ.
  const GidKind best_of_a = kind_of(std::ranges::min(a.gids, {}, kind_of));
  const GidKind best_of_b = kind_of(std::ranges::min(b.gids, {}, kind_of));
  if (best_of_a != best_of_b) {
    plan.result.mismatches.gid = against(name_of(best_of_a), name_of(best_of_b));
  }

  std::optional<std::pair<GidKind, bool>> best;
  for (const GidEntry& ours : a.gids) {
    for (const GidEntry& theirs : b.gids) {
      const bool routed = !in_one_subnet(ours, theirs);
      const std::pair rank{kind_of(ours), routed};
      if (kind_of(ours) != kind_of(theirs) || (best && *best <= rank)) continue;
      best = rank;
      use_gids(ours, theirs, plan);
      plan.result.subnets = routed ? against(spell_gid(ours), spell_gid(theirs)) : "";
    }
  }
  return best.has_value();
}

std::string spell_partitions(const PortOffer& port) {
  std::vector<std::uint16_t> values;
  std::ranges::transform(port.partitions, std::back_inserter(values), &PartitionKey::value);
  return values.empty() ? "none" : fmt::format("{:#06x}", fmt::join(values, ","));
}

bool choose_partition(const PortOffer& a, const PortOffer& b, RailPlan& plan) {
  int most_full_members = 0;
  for (const PartitionKey& ours : a.partitions) {
    for (const PartitionKey& theirs : b.partitions) {
      const int partition = ours.value & kPartitionMask;
      const int full_members = ours.value / kFullMemberBit + theirs.value / kFullMemberBit;
      if (partition == 0 || partition != (theirs.value & kPartitionMask)) continue;
      if (full_members <= most_full_members) continue;
      most_full_members = full_members;
      plan.paths[0].partition_index = ours.index;
      plan.paths[1].partition_index = theirs.index;
    }
  }
  if (most_full_members > 0) return true;
  plan.result.mismatches.partition = against(spell_partitions(a), spell_partitions(b));
  return false;
}

// Where there are routers, the subnet manager puts a LID that they forward inside GID 1.
std::uint16_t forwardable_lid(const GidEntry& gid) {
  return gid.index == 1 ? static_cast<std::uint16_t>(gid.bytes[4] << 8 | gid.bytes[5]) : 0;
}

bool address_infiniband(const PortOffer& a, const PortOffer& b, RailPlan& plan) {
  plan.paths[0].peer_lid = b.lid;
  plan.paths[1].peer_lid = a.lid;
  const bool routed = !share_subnet(a, b);
  if (routed || a.grh_required || b.grh_required) use_gids(a.gids.front(), b.gids.front(), plan);
  if (routed) {
    plan.result.subnets = against(spell_gid(a.gids.front()), spell_gid(b.gids.front()));
    const auto ours = std::ranges::find_if(a.gids, forwardable_lid);
    const auto theirs = std::ranges::find_if(b.gids, forwardable_lid);
    if (ours != a.gids.end() && theirs != b.gids.end()) {
      use_gids(*ours, *theirs, plan);
      plan.paths[0].peer_lid = forwardable_lid(*theirs);
      plan.paths[1].peer_lid = forwardable_lid(*ours);
    } else {
      plan.result.guessed = true;  // a LID of another subnet may mean nothing in this one
    }
  }
  return choose_partition(a, b, plan);
}

RailPath path_between(const PortOffer& from, const PortOffer& to, const Config::Pair& settings) {
  return {.port = from.port.name,
          .mtu_bytes = std::min(from.mtu_bytes, to.mtu_bytes),
          .service_level = settings.service_level,
          .traffic_class = settings.traffic_class,
          .peer = to.queue};
}

}  // namespace

bool has_subnet(const PortOffer& port) { return std::ranges::any_of(port.gids, names_subnet); }

bool share_subnet(const PortOffer& a, const PortOffer& b) {
  return std::ranges::any_of(a.gids, [&b](const GidEntry& ours) {
    return names_subnet(ours) && std::ranges::any_of(b.gids, [&ours](const GidEntry& theirs) {
             return names_subnet(theirs) && in_one_subnet(ours, theirs);
           });
  });
}

RailPlan address_rail(const PortOffer& a, const PortOffer& b, const Config::Pair& settings) {
  RailPlan plan{{path_between(a, b, settings), path_between(b, a, settings)}};
  RailResult& result = plan.result;
  result.ports = {a.port.name, b.port.name};
  if (!a.port.driver.empty() && !b.port.driver.empty()) {
    result.link_gbps = std::min(a.port.rate_gbps, b.port.rate_gbps);
  }
  if (a.mtu_bytes != b.mtu_bytes) {
    result.mismatches.mtu = against(std::to_string(a.mtu_bytes), std::to_string(b.mtu_bytes));
  }

  bool addressed = false;
  if (a.gids.empty() || b.gids.empty()) {
    result.mismatches.gid = "an end has no GID";
  } else if (a.port.fabric == RdmaFabric::roce) {
    addressed = address_roce(a, b, plan);
  } else {
    addressed = address_infiniband(a, b, plan);
  }
  if (!addressed) result.transfer.outcome = Outcome::unaddressable;
  return plan;
}

}  // namespace ibguard::judge
