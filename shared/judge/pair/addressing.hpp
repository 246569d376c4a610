#pragma once

#include <array>

#include "model/config.hpp"
#include "model/pair_offer.hpp"
#include "model/pair_result.hpp"

namespace ibguard::judge {

// Link-local RoCE addresses do not count: every port has one, on whichever rail.
bool share_subnet(const PortOffer& a, const PortOffer& b);
bool has_subnet(const PortOffer& port);

struct RailPlan {
  std::array<RailPath, 2> paths;
  RailResult result;  // all that is known before a packet moves; its outcome may be unaddressable
};

// Chooses the P_Key, GIDs, LIDs and MTU by which two ports of one fabric talk.
RailPlan address_rail(const PortOffer& a, const PortOffer& b, const Config::Pair& settings);

}  // namespace ibguard::judge
