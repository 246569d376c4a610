#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/hostlist.hpp"
#include "base/time.hpp"
#include "model/compute_port.hpp"
#include "model/finding.hpp"
#include "model/link.hpp"

namespace ibguard {

enum class Mode { enforce, observe, off };
IBGUARD_ENUM_NAMES(Mode, "enforce", "observe", "off")

enum class AccountingField { system_comment, admin_comment, comment, extra, none };
IBGUARD_ENUM_NAMES(AccountingField, "SystemComment", "AdminComment", "Comment", "Extra", "none")

// One [[nodes]] table. Ports are named by device, "device:port", PCI address or interface.
struct NodeProfile {
  std::optional<HostList> match;
  std::optional<Mode> mode;
  std::optional<int> ports;
  std::optional<double> min_rate;  // Gb/s
  std::optional<LinkLayer> link_layer;
  std::optional<PcieLink> pcie;
  std::optional<bool> ipoib;
  std::optional<std::vector<std::string>> devices;
  std::optional<std::vector<std::string>> compute;
  std::optional<std::vector<std::string>> storage;
  std::optional<std::vector<std::string>> ignore;
  std::optional<std::map<std::string, std::string>> rails;  // port to rail name
};

// Members are named as their keys in ibguard.toml, and nested structs as its tables.
struct Config {
  Mode mode = Mode::enforce;
  Duration deadline = 15s;
  std::vector<RdmaFabric> require_ib_fabrics = {RdmaFabric::infiniband, RdmaFabric::roce,
                                                RdmaFabric::rdma};
  struct Check {
    Duration boot_grace = 3min;  // for ports that are still training
    Duration adopt_after = 24h;  // until a new or faster port joins the baseline
    std::uint64_t min_memlock = 128 << 20;
    int max_flaps_per_hour = 10;
  } check;
  struct Daemons {
    std::string controller;  // Slurm's controller if empty
    std::uint16_t controller_port = 6830;
    std::uint16_t node_port = 6831;
  } daemons;
  struct Actions {
    int drain_cap_percent = 10;
    std::vector<std::string> command;  // gets each drain, return and hold as JSON
  } actions;
  struct Pair {
    int service_level = 0;
    int traffic_class = 0;
  } pair;
  struct Patrol {
    int passes = 3;                    // in a row, before a drained node returns
    Duration sustained_for = 10min;    // from the first of those passes to the last
    std::vector<std::string> command;  // must exit 0 on the node before it returns
  } patrol;
  struct Records {
    AccountingField accounting_field = AccountingField::system_comment;
    Duration retention = 24h * 400;
    std::string metrics_file;  // none if empty
  } records;
  std::map<std::string, Severity> severity;  // by finding code
  std::vector<NodeProfile> nodes;
};

// All the profiles that match, merged: for each key the last one wins.
NodeProfile profile_of(const Config& config, std::string_view node);
Mode mode_of(const Config& config, std::string_view node);

// Applies the [severity] table.
void override_severities(const Config& config, std::vector<Finding>& findings);

}  // namespace ibguard
