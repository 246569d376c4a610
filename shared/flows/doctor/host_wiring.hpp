#pragma once

#include <string>
#include <vector>

#include "flows/site.hpp"
#include "model/wiring.hpp"

namespace ibguard::flows {

// ibguard's version and config on this host.
HostWiring read_host_wiring(const Site& site);

// The arguments are Slurm's paths or globs.
void read_hooks(const Site& site, const std::vector<std::string>& prologs,
                const std::vector<std::string>& epilogs, HostWiring& host);

// The arguments are Slurm's PlugStackConfig and PluginDir. Nothing if the stack cannot be read.
std::optional<PluginWiring> read_plugin(const Site& site, const std::string& plugstack,
                                        const std::string& plugin_dirs);

}  // namespace ibguard::flows
