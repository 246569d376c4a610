#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "model/compute_port.hpp"

namespace ibguard {

// What IP packets were: plain traffic on either kind of interface, or a software device's RoCE.
enum class Carrier { ethernet, ipoib, soft_roce };
IBGUARD_ENUM_NAMES(Carrier, "ethernet", "ipoib", "soft_roce")

// A job's traffic with one remote address through one interface.
struct Flow {
  std::string address;
  std::string interface;
  Carrier carrier = Carrier::ethernet;
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;  // measured only under --ib-fallback=stop

  bool operator==(const Flow&) const = default;
};
IBGUARD_DECLARE_JSON(Flow);

// What an RDMA port sent, for anyone, while the job ran. Only ports whose traffic bypasses the
// packet counter have one.
struct PortUse {
  std::string port;
  std::uint64_t held_bytes = 0;  // while a process of the job had its device open
  std::uint64_t other_bytes = 0;

  bool operator==(const PortUse&) const = default;
};
IBGUARD_DECLARE_JSON(PortUse);

struct LinkChange {
  UnixTime time = 0;
  std::string port;
  bool up = false;

  bool operator==(const LinkChange&) const = default;
};
IBGUARD_DECLARE_JSON(LinkChange);

// How IP traffic was measured, from best to worst. `idle` means that no step ran.
enum class Metering { idle, counted, sampled, failed };
IBGUARD_ENUM_NAMES(Metering, "idle", "counted", "sampled", "failed")

// What a job's steps did on one node, in all or over an interval. Its size is bounded.
struct Usage {
  static constexpr size_t kMaxFlows = 32;
  static constexpr size_t kMaxLinkChanges = 32;

  Metering metering = Metering::idle;
  std::string metering_problem;  // why it is worse than `counted`
  std::uint64_t tasks = 0;       // the most processes at once, summed over steps
  std::vector<Flow> flows;       // the largest first
  std::uint64_t unlisted_ip_bytes = 0;
  std::uint64_t unlisted_roce_bytes = 0;
  std::vector<PortUse> ports;
  bool shared_node = false;  // another job ran here too
  std::vector<LinkChange> link_changes;
  std::string program;  // the process that ran while the most was sent
  std::uint64_t program_bytes = 0;

  bool operator==(const Usage&) const = default;
};
IBGUARD_DECLARE_JSON(Usage);

}  // namespace ibguard
