#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "model/compute_port.hpp"

// What the two ends of a pair check tell each other before any packet moves.
namespace ibguard {

enum class GidType { infiniband, roce_v1, roce_v2 };
IBGUARD_ENUM_NAMES(GidType, "infiniband", "roce-v1", "roce-v2")

using GidBytes = std::array<std::uint8_t, 16>;

struct GidEntry {
  int index = 0;
  GidType type = GidType::infiniband;
  GidBytes bytes{};
  std::uint8_t prefix_bits = 64;  // of the subnet, out of all 128: an IPv4 /24 is 120
};
IBGUARD_DECLARE_JSON(GidEntry);

struct PartitionKey {
  int index = 0;
  std::uint16_t value = 0;
};
IBGUARD_DECLARE_JSON(PartitionKey);

inline constexpr std::uint16_t kFullMemberBit = 0x8000;
inline constexpr std::uint16_t kPartitionMask = 0x7fff;

// A queue pair, and the scratch buffer that its peer may read and write.
struct QueueTarget {
  std::uint32_t number = 0;
  std::uint32_t first_packet = 0;
  std::uint64_t buffer = 0;
  std::uint32_t key = 0;
};
IBGUARD_DECLARE_JSON(QueueTarget);

struct PortOffer {
  ComputePort port;
  std::uint16_t lid = 0;
  int mtu_bytes = 0;
  bool grh_required = false;
  std::vector<GidEntry> gids;
  std::vector<PartitionKey> partitions;
  QueueTarget queue;
};
IBGUARD_DECLARE_JSON(PortOffer);

struct Offer {
  std::vector<PortOffer> ports;
  std::string problem;      // why a port that has RC was left out
  bool without_rc = false;  // some port is of a kind that cannot be tested
};
IBGUARD_DECLARE_JSON(Offer);

// How one end's port reaches the other's.
struct RailPath {
  std::string port;
  int partition_index = 0;
  int mtu_bytes = 0;
  std::uint16_t peer_lid = 0;
  bool global = false;  // with a GRH
  int gid_index = 0;
  GidBytes peer_gid{};
  int service_level = 0;
  int traffic_class = 0;
  QueueTarget peer;
};
IBGUARD_DECLARE_JSON(RailPath);

}  // namespace ibguard
