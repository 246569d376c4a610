#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/mpi.hpp"
#include "mpi/loader.hpp"

namespace ibguard::mpi {

// An MPI library, the UCX that it would load, and where each reads its site's settings.
struct Installation {
  MpiLibrary library;
  std::optional<UcxLibrary> ucx;
  std::string open_mpi_config_folder;  // empty if none was found
  std::vector<std::string> ucx_site_files;
};

// The path of the MPI library among those loaded.
std::optional<std::string> loaded_mpi_library(const Loader& loader);

// Loads into `loader` what the library opens only at run time.
Installation inspect_installation(const std::string& library_path, Loader& loader,
                                  const Environment& environment);

}  // namespace ibguard::mpi
