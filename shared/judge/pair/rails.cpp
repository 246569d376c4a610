#include "judge/pair/rails.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

namespace ibguard::judge {
namespace {

using OfferedPorts = std::vector<const PortOffer*>;

OfferedPorts in_pci_order(const Offer& offer, RdmaFabric fabric) {
  OfferedPorts ports;
  for (const PortOffer& offered : offer.ports) {
    if (offered.port.fabric == fabric) ports.push_back(&offered);
  }
  std::ranges::sort(ports, {}, [](const PortOffer* offered) {
    return std::tie(offered->port.pci_address, offered->port.device, offered->port.number);
  });
  return ports;
}

bool same_rail_name(const PortOffer& a, const PortOffer& b) {
  return !a.port.rail.empty() && a.port.rail == b.port.rail;
}

bool same_port_name(const PortOffer& a, const PortOffer& b) { return a.port.name == b.port.name; }

// Pairs the ports of one fabric, by ever weaker rules.
class RailMatcher {
 public:
  RailMatcher(OfferedPorts a, OfferedPorts b, const Config::Pair& settings,
              std::vector<RailPlan>& plans)
      : a_(std::move(a)), b_(std::move(b)), settings_(settings), plans_(plans) {}

  void match() {
    const size_t earlier_plans = plans_.size();
    const bool one_each = a_.size() == 1 && b_.size() == 1;
    take_by_name_then_order(same_rail_name, false);
    take_sole_sharers();
    take_by_name_then_order(share_subnet, true);
    // A port that has lost its address shares no subnet, and must not go unnoticed.
    take([](const PortOffer& a,
            const PortOffer& b) { return same_port_name(a, b) && has_subnet(a) != has_subnet(b); },
         true);
    // On a routed fabric no subnet is shared. On any other, what is left now is spare.
    if (plans_.size() == earlier_plans) {
      take_by_name_then_order([](const PortOffer&, const PortOffer&) { return true; }, !one_each);
    }
  }

 private:
  using Rule = std::function<bool(const PortOffer&, const PortOffer&)>;

  void take(const Rule& rule, bool guessed) {
    for (auto ours = a_.begin(); ours != a_.end();) {
      const std::string& rail = (*ours)->port.rail;
      const auto theirs = std::ranges::find_if(b_, [&](const PortOffer* other) {
        const bool named_apart =
            !rail.empty() && !other->port.rail.empty() && rail != other->port.rail;
        return !named_apart && rule(**ours, *other);
      });
      if (theirs == b_.end()) {
        ++ours;
        continue;
      }
      plans_.push_back(address_rail(**ours, **theirs, settings_));
      plans_.back().result.guessed |= guessed;
      b_.erase(theirs);
      ours = a_.erase(ours);
    }
  }

  void take_by_name_then_order(const Rule& rule, bool guessed) {
    take([&](const PortOffer& a, const PortOffer& b) { return same_port_name(a, b) && rule(a, b); },
         guessed);
    take(rule, guessed);
  }

  void take_sole_sharers() {
    const auto sharers = [](const PortOffer& port, const OfferedPorts& others) {
      return std::ranges::count_if(
          others, [&port](const PortOffer* other) { return share_subnet(port, *other); });
    };
    take(
        [&](const PortOffer& a, const PortOffer& b) {
          return share_subnet(a, b) && sharers(a, b_) == 1 && sharers(b, a_) == 1;
        },
        false);
  }

  OfferedPorts a_;
  OfferedPorts b_;
  const Config::Pair& settings_;
  std::vector<RailPlan>& plans_;
};

}  // namespace

std::vector<RailPlan> plan_rails(const Offer& a, const Offer& b, const Config::Pair& settings) {
  std::vector<RailPlan> plans;
  for (const RdmaFabric fabric : {RdmaFabric::infiniband, RdmaFabric::roce}) {
    RailMatcher(in_pci_order(a, fabric), in_pci_order(b, fabric), settings, plans).match();
  }
  return plans;
}

std::string describe_ports(const Offer& offer) {
  std::vector<std::string> ports;
  for (const PortOffer& offered : offer.ports) {
    const ComputePort& port = offered.port;
    ports.push_back(fmt::format("{} ({}{})", port.name, name_of(port.fabric),
                                port.rail.empty() ? "" : ", rail " + port.rail));
  }
  return fmt::format("{}", fmt::join(ports, ", "));
}

}  // namespace ibguard::judge
