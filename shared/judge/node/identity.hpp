#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/snapshot.hpp"

namespace ibguard::judge {

inline constexpr size_t kNoMatch = static_cast<size_t>(-1);

// For each of `wanted`, the index of the same port in `present`, or kNoMatch. A port is known by
// its GUID, else by its slot (a new card), else by its name (a new card in another slot).
std::vector<size_t> match_identities(const std::vector<const PortIdentity*>& wanted,
                                     const std::vector<const PortIdentity*>& present);

inline const PortIdentity& identity_of(const PortIdentity& id) { return id; }
const PortIdentity& identity_of(const auto& item) { return item.id; }

// The same for two lists of identities, or of anything with an `id`.
std::vector<size_t> match_ports(const auto& wanted, const auto& present) {
  const auto identities = [](const auto& items) {
    std::vector<const PortIdentity*> list;
    list.reserve(items.size());
    for (const auto& item : items) list.push_back(&identity_of(item));
    return list;
  };
  return match_identities(identities(wanted), identities(present));
}

auto* matched(auto& items, size_t index) { return index == kNoMatch ? nullptr : &items[index]; }

// Whether the site's `pattern` means this port: "mlx5_0", "mlx4_0:2", "0000:0c:00.0", "ib0",
// "qib*".
bool names_port(const std::string& pattern, const PortIdentity& port);
bool names_port(const std::vector<std::string>& patterns, const PortIdentity& port);

}  // namespace ibguard::judge
