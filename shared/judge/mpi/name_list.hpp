#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/mpi.hpp"

namespace ibguard::judge {

// "a,b" or "^a,b", as Open MPI, UCX, libfabric and NCCL all write a choice. Unset, it allows all.
struct NameList {
  bool excludes = true;
  std::vector<std::string> names;

  explicit NameList(const Setting* setting) {
    if (setting == nullptr) return;
    std::string_view text = setting->value;
    excludes = text.starts_with('^');
    if (excludes) text.remove_prefix(1);
    for (const std::string_view name : split(text, ",")) names.emplace_back(name);
  }

  bool names_it(std::string_view name) const { return std::ranges::count(names, name) > 0; }
  bool allows(std::string_view name) const { return names_it(name) != excludes; }
  bool forces(std::string_view name) const { return !excludes && names_it(name); }

  // The same choice, but for `name`.
  std::string without(const std::string& name) const {
    std::vector<std::string> changed = names;
    std::erase(changed, name);
    if (excludes) changed.push_back(name);
    return fmt::format("{}{}", excludes ? "^" : "", fmt::join(changed, ","));
  }
};

}  // namespace ibguard::judge
