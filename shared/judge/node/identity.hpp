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

// The same for two lists of anything with an `id`.
std::vector<size_t> match_ports(const auto& wanted, const auto& present) {
  const auto identities = [](const auto& items) {
    std::vector<const PortIdentity*> list;
    list.reserve(items.size());
    for (const auto& item : items) list.push_back(&item.id);
    return list;
  };
  return match_identities(identities(wanted), identities(present));
}

// Whether the site's `pattern` means this port: "mlx5_0", "mlx4_0:2", "0000:0c:00.0", "ib0",
// "qib*".
bool names_port(const std::string& pattern, const PortIdentity& port);
bool names_port(const std::vector<std::string>& patterns, const PortIdentity& port);

}  // namespace ibguard::judge
