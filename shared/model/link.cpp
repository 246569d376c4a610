#include "model/link.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/json.hpp"

namespace ibguard {
namespace {

constexpr std::array kPcieGenerationSpeeds = {2.5, 5.0, 8.0, 16.0, 32.0, 64.0, 128.0};

std::optional<double> parse_pcie_speed(std::string_view text) {
  if (const size_t unit = text.find("gt"); unit != std::string_view::npos) {
    const auto speed = parse_number<double>(text.substr(0, unit));
    const std::string_view spelling = text.substr(unit);
    const bool known_unit = spelling == "gt" || spelling == "gt/s" || spelling == "gts";
    if (!speed || !known_unit || std::ranges::count(kPcieGenerationSpeeds, *speed) == 0) return {};
    return speed;
  }
  const bool named = text.starts_with("gen");
  if (named) text.remove_prefix(3);
  const bool dotted = text.ends_with(".0");
  if (dotted) text.remove_suffix(2);
  const size_t generation = parse_number<size_t>(text).value_or(0);
  if (!(named || dotted) || generation < 1 || generation > kPcieGenerationSpeeds.size()) return {};
  return kPcieGenerationSpeeds.at(generation - 1);
}

}  // namespace

IBGUARD_DEFINE_JSON(PcieLink, speed_gts, lanes);

bool PcieLink::below(const PcieLink& other) const {
  return (speed_gts > 0 && speed_gts < other.speed_gts) || (lanes > 0 && lanes < other.lanes);
}

double PcieLink::data_rate_gbps() const {
  return speed_gts * lanes * (speed_gts < 8 ? 8.0 / 10 : 128.0 / 130);
}

Result<PcieLink> parse_pcie_link(std::string_view text) {
  std::string compact = to_lower(text);
  std::erase_if(compact, [](char c) { return c == ' ' || c == '\t' || c == ','; });
  if (const size_t at = compact.find("pcie"); at != std::string::npos) compact.erase(at, 4);
  const size_t cross = compact.find('x');
  const std::string speed_text = compact.substr(0, cross);

  const auto speed = speed_text.empty() ? 0.0 : parse_pcie_speed(speed_text);
  const unsigned lanes = cross == std::string::npos
                             ? 0
                             : parse_number<unsigned>(compact.substr(cross + 1)).value_or(0);
  const bool valid_lanes =
      cross == std::string::npos || (std::has_single_bit(lanes) && lanes <= 32);
  if (compact.empty() || !speed || !valid_lanes) {
    return fail("'{}' is not a PCIe link; write one like '16 GT/s x16' or 'Gen4 x16'",
                printable(text, 64));
  }
  return PcieLink{*speed, static_cast<int>(lanes)};
}

std::string format_pcie_link(const PcieLink& link) {
  const std::string speed = link.speed_gts > 0 ? fmt::format("{:g} GT/s", link.speed_gts) : "";
  const std::string lanes = link.lanes > 0 ? fmt::format("x{}", link.lanes) : "";
  return std::string(trim(speed + " " + lanes));
}

}  // namespace ibguard
