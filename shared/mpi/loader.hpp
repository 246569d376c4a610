#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/mpi.hpp"
#include "mpi/elf_file.hpp"

namespace ibguard::mpi {

// Finds shared libraries in the order that ld.so does, but runs nothing and relocates nothing.
class Loader {
 public:
  explicit Loader(const Environment& environment);

  // Adds `path` and all that it needs. The first file added is the program.
  void load(const std::string& path);

  // The path of the loaded library whose name starts with `prefix`, such as "libmpi.so".
  std::optional<std::string> loaded(std::string_view prefix) const;

  // Where dlopen would find `name`, after looking in `first_folders`.
  std::optional<std::string> find(const std::string& name,
                                  std::vector<std::string> first_folders = {}) const;

  // The program's DT_RPATH, which holds for the libraries' own libraries too.
  const std::vector<std::string>& program_rpath() const { return program_rpath_; }

 private:
  struct Found {
    std::string path;
    ElfFile::Linking linking;
  };
  std::optional<Found> open(std::string path) const;
  std::optional<Found> search(const std::string& name, std::vector<std::string> before,
                              const std::vector<std::string>& after) const;
  std::vector<std::string> cached_paths(std::string_view name) const;

  std::vector<std::string> library_path_;
  std::vector<std::string> program_rpath_;
  std::string cache_;
  int machine_ = 0;
  std::map<std::string, std::string> paths_;  // by name; empty if it was not found
};

// The folders of an RPATH or RUNPATH in the file at `owner`.
std::vector<std::string> search_folders(std::string_view list, const std::string& owner);

}  // namespace ibguard::mpi
