#include "model/snapshot.hpp"

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(PortIdentity, device, number, name, guid, pci_address, netdev, link_layer);

bool VerbsAccess::inconclusive() const {
  constexpr std::array kPassing = {ENOMEM, EMFILE, ENFILE, EAGAIN, EBUSY, ENOSPC, EINTR, ETIMEDOUT};
  return std::ranges::count(kPassing, errno_value) > 0;
}

void to_json(Json& json, const PortSnapshot& value) {
  json = value.id;
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(IBGUARD_FIELD_TO_JSON, fabric, role, state, phys_state,
                                           rate_gbps, lanes, model, driver, firmware, pcie,
                                           counters))
}

}  // namespace ibguard
