#include "mpi/settings.hpp"

#include <array>
#include <ranges>

#include "mpi/paths.hpp"
#include "mpi/settings_files.hpp"
#include "os/file.hpp"

namespace ibguard::mpi {
namespace {

// Open MPI knows some parameters by several names.
std::string mca_variable(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kSynonyms = {
      {{"opal_common_ucx_", "pml_ucx_"},
       {"ompi_pml", "pml"},
       {"ompi_mtl", "mtl"},
       {"opal_btl", "btl"},
       {"mca_param_files", "mca_base_param_files"},
       {"opal_mca_base_", "mca_base_"}}};
  for (const auto& [other, usual] : kSynonyms) {
    if (name.starts_with(other)) {
      return fmt::format("{}{}{}", kMcaPrefix, usual, name.substr(other.size()));
    }
  }
  return fmt::format("{}{}", kMcaPrefix, name);
}

class SettingsReader {
 public:
  SettingsReader(MpiSnapshot& snapshot, const Environment& environment)
      : snapshot_(snapshot), environment_(environment) {}

  void take_variables(const Environment& variables, Origin origin) {
    constexpr std::array kPrefixes = {"UCX_", "FI_", "I_MPI_", "MPIR_CVAR_", "NCCL_"};
    for (const auto& [name, value] : variables) {
      const auto starts_it = [&text = name](const char* prefix) {
        return text.starts_with(prefix);
      };
      if (name.starts_with(kMcaPrefix)) {
        snapshot_.settings[mca_variable(name.substr(kMcaPrefix.size()))] = {name, value, origin};
      } else if (std::ranges::any_of(kPrefixes, starts_it)) {
        snapshot_.settings[name] = {name, value, origin};
      }
    }
  }

  // Variables are in already, so each file only fills gaps: the strongest goes first.
  void take_mca_files(const std::string& site_folder) {
    const Setting* chosen = snapshot_.find_mca("mca_base_param_files");
    const std::string chosen_files = chosen != nullptr ? chosen->value : "";
    if (chosen_files == "none") return;
    if (const Setting* tuning = snapshot_.find_mca("mca_base_envar_file_prefix")) {
      take_listed_mca_files(tuning->value);
    }
    take_listed_mca_files(chosen_files);
    if (chosen == nullptr) take_mca_file(home() + "/.openmpi/mca-params.conf", Origin::user_file);
    if (site_folder.empty()) return;
    if (chosen == nullptr)
      take_mca_file(site_folder + "/openmpi-mca-params.conf", Origin::site_file);
    take_mca_file(site_folder + "/openmpi-mca-params-override.conf", Origin::locked_file);
  }

  void take_ucx_files(const Installation& installation) {
    const bool filters = installation.ucx->is_recent;
    take_ucx_file(real_path(".") + "/ucx.conf", Origin::user_file, filters);
    if (const auto folder = value_of(environment_, "UCX_CONFIG_DIR"); !folder.empty()) {
      take_ucx_file(folder + "/ucx.conf", Origin::user_file, filters);
    }
    take_ucx_file(home() + "/ucx.conf", Origin::user_file, filters);
    for (const std::string& path : installation.ucx_site_files | std::views::reverse) {
      take_ucx_file(path, Origin::site_file, filters);
    }
  }

  void take_nccl_files() {
    const std::string chosen = value_of(environment_, "NCCL_CONF_FILE");
    const std::string users = chosen.empty() ? home() + "/.nccl.conf" : chosen;
    for (const Assignment& line : parse_nccl_file(read(users)))
      add(line.name, line, users, Origin::user_file);
    const std::string sites = "/etc/nccl.conf";
    for (const Assignment& line : parse_nccl_file(read(sites)))
      add(line.name, line, sites, Origin::site_file);
  }

 private:
  std::string home() const { return value_of(environment_, "HOME"); }

  // The library cannot read a missing or forbidden file either.
  std::string read(const std::string& path) {
    auto text = os::read_file(path);
    if (text) return std::move(*text);
    const int cause = text.error().errno_value;
    if (cause != ENOENT && cause != EACCES && cause != ENOTDIR && cause != EISDIR) {
      snapshot_.doubts.push_back(text.error().message);
    }
    return "";
  }

  void add(const std::string& variable, const Assignment& line, const std::string& path,
           Origin origin) {
    Setting setting{line.name, line.value, origin, fmt::format("{}:{}", path, line.line)};
    const auto [known, added] = snapshot_.settings.try_emplace(variable, setting);
    if (!added && origin == Origin::locked_file && known->second.origin != origin) {
      known->second = std::move(setting);
    }
  }

  void take_mca_file(const std::string& path, Origin origin) {
    const auto lines = parse_mca_file(read(path));
    for (const Assignment& line : lines | std::views::reverse) {
      add(mca_variable(line.name), line, path, origin);
    }
  }

  void take_listed_mca_files(const std::string& list) {
    for (const std::string_view path : split(list, ",")) {
      take_mca_file(std::string(path), Origin::user_file);
    }
  }

  void take_ucx_file(const std::string& path, Origin origin, bool filters) {
    const auto lines = parse_ucx_file(read(path));
    for (const Assignment& line : lines | std::views::reverse) {
      if (!filters || !line.conditional) {
        add(line.name, line, path, origin);
      } else if (line.name == "UCX_TLS" || line.name == "UCX_NET_DEVICES") {
        snapshot_.doubts.push_back(
            fmt::format("{}:{} holds only on some machines", path, line.line));
      }
    }
  }

  MpiSnapshot& snapshot_;
  const Environment& environment_;
};

}  // namespace

void read_settings(const std::optional<Installation>& installation, const Environment& environment,
                   const Environment& command_line, MpiSnapshot& snapshot) {
  SettingsReader reader(snapshot, environment);
  reader.take_variables(environment, Origin::environment);
  reader.take_variables(command_line, Origin::command_line);
  if (installation && installation->library.family == MpiFamily::open_mpi) {
    reader.take_mca_files(installation->open_mpi_config_folder);
    for (const char* parameter : {"mca_base_env_list", "mca_base_param_file_prefix"}) {
      if (const Setting* unread = snapshot.find_mca(parameter)) {
        snapshot.doubts.push_back(describe(*unread) + " adds settings that we do not read");
      }
    }
  }
  if (installation && installation->ucx) reader.take_ucx_files(*installation);
  if (snapshot.nccl != NcclUse::none) reader.take_nccl_files();
}

}  // namespace ibguard::mpi
