#pragma once

#include <string>
#include <string_view>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"
#include "base/result.hpp"

namespace ibguard {

enum class LinkLayer { unknown, infiniband, ethernet };
IBGUARD_ENUM_NAMES(LinkLayer, "unknown", "InfiniBand", "Ethernet")

// Zero stands for unknown, or for not stated.
struct PcieLink {
  double speed_gts = 0;
  int lanes = 0;

  bool known() const { return speed_gts > 0 && lanes > 0; }
  bool below(const PcieLink& other) const;  // in speed or in lanes, where both are known
  double data_rate_gbps() const;
  bool operator==(const PcieLink&) const = default;
};
IBGUARD_DECLARE_JSON(PcieLink);

// "16 GT/s x16", "Gen4 x16", "PCIe 4.0 x16" or "x16".
Result<PcieLink> parse_pcie_link(std::string_view text);
std::string format_pcie_link(const PcieLink& link);

}  // namespace ibguard
