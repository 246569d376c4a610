#include "mpi/installation.hpp"

#include "mpi/elf_file.hpp"
#include "mpi/paths.hpp"

namespace ibguard::mpi {
namespace {

std::vector<int> parse_version(std::string_view text) {
  std::vector<int> version;
  for (const auto part : split(text.substr(0, text.find_first_not_of("0123456789.")), ".")) {
    version.push_back(parse_number<int>(part).value_or(0));
  }
  return version;
}

// "pml_ucx" from "mca_pml_ucx.so" or "mca_pml_ucx_component".
std::optional<std::string> component_in(std::string_view name, std::string_view suffix) {
  if (!name.starts_with("mca_") || !name.ends_with(suffix)) return std::nullopt;
  return std::string(name.substr(4, name.size() - 4 - suffix.size()));
}

// A library may have been moved since it was built, so where it lies counts before what it says.
std::vector<std::string> component_folders(const std::string& library, const ElfFile& file,
                                           const Environment& environment) {
  const std::string chosen = value_of(environment, "OMPI_MCA_mca_base_component_path");
  if (!chosen.empty()) return search_folders(chosen, "");
  std::vector<std::string> candidates = {value_of(environment, "OPAL_PKGLIBDIR")};
  const ElfFile::Linking linking = file.linking();
  std::vector<std::string> homes = search_folders(linking.runpath + ":" + linking.rpath, library);
  homes.insert(homes.begin(), folder_of(real_path(library)));
  for (const std::string& home : homes) {
    candidates.insert(candidates.end(), {home + "/openmpi", home + "/openmpi3"});
  }
  // Debian's lib/openmpi is the prefix, not the folder of components.
  const auto found = std::ranges::find_if(candidates, [](const std::string& folder) {
    return exists(folder) && !exists(folder + "/lib");
  });
  std::vector<std::string> folders = {value_of(environment, "HOME") + "/.openmpi/components"};
  if (found != candidates.end()) folders.push_back(*found);
  return folders;
}

std::string config_folder(const std::string& library, const std::optional<ElfFile>& portability,
                          const Environment& environment) {
  if (auto folder = value_of(environment, "OPAL_SYSCONFDIR"); !folder.empty()) return folder;
  std::vector<std::string> candidates;
  if (portability) {
    for (const std::string_view path : portability->constant_strings("/")) {
      if (path.find("/etc") != std::string_view::npos) candidates.emplace_back(path);
    }
  }
  if (const auto prefix = value_of(environment, "OPAL_PREFIX"); !prefix.empty()) {
    candidates.push_back(prefix + "/etc");
  }
  candidates.push_back(folder_of(folder_of(real_path(library))) + "/etc");
  const auto found = std::ranges::find_if(candidates, [](const std::string& folder) {
    return exists(folder + "/openmpi-mca-params.conf") ||
           exists(folder + "/openmpi-mca-params-override.conf");
  });
  return found == candidates.end() ? "" : *found;
}

void inspect_open_mpi(const ElfFile& file, Loader& loader, const Environment& environment,
                      Installation& installation) {
  MpiLibrary& library = installation.library;
  const auto portability = ElfFile::open(loader.loaded("libopen-pal").value_or(""));
  // From release 5 most components are built into these two libraries.
  for (const ElfFile* part : {&file, portability ? &*portability : &file}) {
    for (const std::string_view symbol : part->symbols("mca_")) {
      if (auto name = component_in(symbol, "_component")) library.components.insert(*name);
    }
  }
  for (const std::string& folder : component_folders(library.path, file, environment)) {
    for (const std::string& entry :
         os::list_directory(folder).value_or(std::vector<std::string>{})) {
      if (auto name = component_in(entry, ".so")) library.components.insert(*name);
      if (entry == "mca_pml_ucx.so") loader.load(fmt::format("{}/{}", folder, entry));
    }
  }
  // Every build has this one, so without it we looked in the wrong place.
  if (!library.components.contains("btl_self")) library.components.clear();
  installation.open_mpi_config_folder = config_folder(library.path, portability, environment);
}

void inspect_ucx(const std::string& path, const Environment& environment,
                 Installation& installation) {
  const auto file = ElfFile::open(path);
  if (!file) return;
  const std::string folder = folder_of(real_path(path));
  std::vector<std::string> module_folders = {folder + "/ucx",
                                             value_of(environment, "UCX_MODULE_DIR")};
  for (const std::string_view constant : file->constant_strings("/")) {
    if (constant.ends_with("/etc/ucx")) {
      installation.ucx_site_files.push_back(fmt::format("{}/ucx.conf", constant));
    } else if (constant.ends_with("/ucx")) {
      module_folders.emplace_back(constant);
    }
  }
  // UCX does not export its version as data, but moved this file in 1.17.
  const bool recent = file->constants().find("../etc/ucx/ucx.conf") != std::string_view::npos;
  installation.ucx_site_files.push_back(folder_of(folder) +
                                        (recent ? "/etc/ucx/ucx.conf" : "/etc/ucx.conf"));
  const bool has_verbs = std::ranges::any_of(module_folders, [](const std::string& modules) {
    return exists(modules + "/libuct_ib.so.0");
  });
  installation.ucx = {path, has_verbs, recent};
}

// Newer releases export neither their version nor their device.
std::string_view mpich_device(const ElfFile& file) {
  if (const auto exported = file.text_at("MPII_Version_device"); !exported.empty()) return exported;
  for (const char* generation : {"ch4:", "ch3:"}) {
    for (const std::string_view text : file.constant_strings(generation)) {
      if (text.find(' ') == std::string_view::npos) return text;
    }
  }
  return {};
}

void inspect_mpich(const ElfFile& file, const Loader& loader, MpiLibrary& library) {
  library.device = mpich_device(file);
  for (const char* name : {"libibverbs", "libfabric", "libucp", "libpsm", "libmxm"}) {
    if (loader.loaded(name)) library.links_rdma_library = true;
  }
  // MVAPICH and other descendants load verbs at run time.
  if (library.device != "ch3:nemesis" && library.device != "ch3:sock")
    library.links_rdma_library = true;
  library.links_pmi_library = file.constants().find("PMI_FD") == std::string_view::npos;
  for (const std::string& name : file.linking().needed) {
    if (name.starts_with("libpmi") || name.starts_with("libslurm"))
      library.links_pmi_library = true;
  }
}

}  // namespace

std::optional<std::string> loaded_mpi_library(const Loader& loader) {
  for (const char* name : {"libmpi.so", "libmpich.so", "libmpi_cray", "libmpi_gnu"}) {
    if (auto path = loader.loaded(name)) return path;
  }
  return std::nullopt;
}

Installation inspect_installation(const std::string& library_path, Loader& loader,
                                  const Environment& environment) {
  Installation installation{{.name = base_name(library_path), .path = library_path}};
  MpiLibrary& library = installation.library;
  const auto file = ElfFile::open(library_path);
  if (!file) return installation;
  const auto identify = [&library](MpiFamily family, std::string_view name,
                                   std::string_view version) {
    library.family = family;
    library.name = trim(fmt::format("{} {}", name, printable(version, 30)));
    library.version = parse_version(version);
  };
  if (const auto open_mpi = file->text_at("ompi_version_string"); !open_mpi.empty()) {
    identify(MpiFamily::open_mpi, "Open MPI", open_mpi);
    inspect_open_mpi(*file, loader, environment, installation);
  } else if (file->constants().find("Intel(R) MPI Library") != std::string_view::npos) {
    identify(MpiFamily::intel_mpi, "Intel MPI", "");
  } else if (const auto mpich = file->text_at("MPII_Version_string");
             !mpich.empty() || !file->constant_strings("MPICH Version:").empty()) {
    identify(MpiFamily::mpich, "MPICH", mpich);
    inspect_mpich(*file, loader, library);
  }
  if (const auto ucs = loader.loaded("libucs.so")) inspect_ucx(*ucs, environment, installation);
  return installation;
}

}  // namespace ibguard::mpi
