#pragma once

#include <string>
#include <string_view>

#include "build_info.hpp"

namespace ibguard::paths {

inline std::string config_file() { return std::string(build::kConfigDir) + "/ibguard.toml"; }

// Of the installation that this program or plugin belongs to.
std::string helper_program(std::string_view name);
std::string plugin();

// On a node, written by root.
inline constexpr const char* kRunDir = "/run/ibguard";
inline constexpr const char* kStateDir = "/var/lib/ibguard";
// On a node, written by root and emptied by ibguardd.
inline constexpr const char* kSpoolDir = "/var/spool/ibguard";
// Beside slurmctld, written by ibguardctld.
inline constexpr const char* kDatabaseDir = "/var/lib/ibguardctld";
inline constexpr const char* kDatabase = "/var/lib/ibguardctld/ibguard.db";

}  // namespace ibguard::paths
