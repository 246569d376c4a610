#include "judge/node/identity.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

namespace ibguard::judge {
namespace {

bool same_guid(const PortIdentity& a, const PortIdentity& b) {
  return !a.guid.empty() && a.guid == b.guid;
}
bool same_slot(const PortIdentity& a, const PortIdentity& b) {
  return !a.pci_address.empty() && a.pci_address == b.pci_address;
}
// The functions of some cards share one GUID.
bool same_guid_and_slot(const PortIdentity& a, const PortIdentity& b) {
  return same_guid(a, b) && same_slot(a, b);
}
bool same_name(const PortIdentity& a, const PortIdentity& b) {
  return a.device == b.device && a.link_layer == b.link_layer;
}

}  // namespace

std::vector<size_t> match_identities(const std::vector<const PortIdentity*>& wanted,
                                     const std::vector<const PortIdentity*>& present) {
  std::vector<size_t> matches(wanted.size(), kNoMatch);
  std::vector<bool> taken(present.size());
  // The kernel renumbers devices when one is lost, so every stronger sign is tried first.
  for (const auto same : std::array{same_guid_and_slot, same_guid, same_slot, same_name}) {
    for (size_t w = 0; w < wanted.size(); ++w) {
      for (size_t p = 0; p < present.size() && matches[w] == kNoMatch; ++p) {
        if (taken[p] || wanted[w]->number != present[p]->number) continue;
        if (!same(*wanted[w], *present[p])) continue;
        matches[w] = p;
        taken[p] = true;
      }
    }
  }
  return matches;
}

bool names_port(const std::string& pattern, const PortIdentity& port) {
  const std::string number = ":" + std::to_string(port.number);
  // lspci leaves out the domain where it is 0000.
  const std::string short_address =
      port.pci_address.starts_with("0000:") ? port.pci_address.substr(5) : "";
  const std::array names = {port.device, port.device + number, port.pci_address, short_address,
                            port.netdev};
  return std::ranges::any_of(names, [&](const std::string& name) {
    return !name.empty() && ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
  });
}

bool names_port(const std::vector<std::string>& patterns, const PortIdentity& port) {
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return names_port(pattern, port); });
}

}  // namespace ibguard::judge
