#include "flows/doctor/host_wiring.hpp"

#include <cstring>
#include <filesystem>

#include "config/config_file.hpp"
#include "mpi/elf_file.hpp"
#include "os/file.hpp"
#include "os/paths.hpp"
#include "slurm/plugstack.hpp"
#include "slurm/settings.hpp"

namespace ibguard::flows {
namespace {

namespace fs = std::filesystem;

// ibguardd is not root, so a script may be closed to it. Such a one gets the benefit of the doubt.
bool runs(const std::string& hook, const std::string& program) {
  std::error_code ignored;
  const std::string name = fs::path(program).filename();
  if (fs::canonical(hook, ignored).filename() == name) return true;
  const auto script = os::read_file(hook);
  if (!script) return script.error().errno_value == EACCES;
  return std::ranges::any_of(split(*script, "\n"), [&name](std::string_view line) {
    return line.substr(0, line.find('#')).find(name) != std::string_view::npos;
  });
}

HookWiring read_hook(const Site& site, const std::vector<std::string>& patterns,
                     const std::string& program) {
  HookWiring hook{.program = program};
  for (const std::string& pattern : patterns) {
    auto paths = os::glob_beside(site.slurm.path, pattern);
    if (paths.empty()) paths = {pattern};
    for (const std::string& path : paths) {
      std::error_code error;
      const fs::file_status file = fs::status(path, error);
      if (error == std::errc::permission_denied) {
        hook.runs_program = true;
      } else if (error) {
        hook.problem = path + " is missing";
      } else if (!fs::is_regular_file(file) ||
                 (file.permissions() & fs::perms::owner_exec) == fs::perms::none) {
        hook.problem = path + " is not executable";
      } else {
        hook.runs_program |= runs(path, program);
      }
    }
  }
  return hook;
}

std::optional<SlurmRelease> release_of_plugin(const std::string& path) {
  const auto file = mpi::ElfFile::open(path);
  const std::string_view bytes = file ? file->bytes_at("plugin_version") : "";
  std::uint32_t version = 0;
  if (bytes.size() != sizeof version) return std::nullopt;
  std::memcpy(&version, bytes.data(), sizeof version);
  return SlurmRelease{static_cast<int>(version >> 16), static_cast<int>(version >> 8 & 0xff)};
}

std::string find_plugin(const std::string& listed, const std::string& plugin_dirs) {
  for (const std::string_view folder : split(plugin_dirs, ":")) {
    std::error_code ignored;
    if (const fs::path path = fs::path(folder) / listed; fs::exists(path, ignored)) return path;
  }
  return listed;
}

}  // namespace

HostWiring read_host_wiring(const Site& site) {
  return {.host = site.node,
          .version = build::kVersion,
          .config_error = site.config_error ? site.config_error->message : "",
          .config_digest = config::digest_of_site_file()};
}

void read_hooks(const Site& site, const std::vector<std::string>& prologs,
                const std::vector<std::string>& epilogs, HostWiring& host) {
  host.prolog = read_hook(site, prologs, paths::helper_program("ibguard-prolog"));
  host.epilog = read_hook(site, epilogs, paths::helper_program("ibguard-epilog"));
}

std::optional<PluginWiring> read_plugin(const Site& site, const std::string& plugstack,
                                        const std::string& plugin_dirs) {
  if (site.slurm.path.empty()) return std::nullopt;
  PluginWiring plugin{.plugstack = fs::path(site.slurm.path).parent_path() /
                                   (plugstack.empty() ? "plugstack.conf" : plugstack),
                      .path = paths::plugin()};
  const auto stack = slurm::read_plugstack(plugin.plugstack);
  if (!stack) return std::nullopt;
  for (const slurm::StackedPlugin& stacked : *stack) {
    if (!fs::path(stacked.path).filename().string().starts_with("ibguard")) continue;
    plugin.listed = true;
    plugin.required = stacked.required;
    plugin.path = find_plugin(stacked.path, plugin_dirs);
    plugin.built_for = release_of_plugin(plugin.path);
    plugin.slurm = slurm::installed_release(Deadline::in(3s));
  }
  return plugin;
}

}  // namespace ibguard::flows
