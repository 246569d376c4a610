#pragma once

#include <unistd.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "model/mpi.hpp"

namespace ibguard::mpi {

inline std::string base_name(std::string_view path) {
  return std::string(path.substr(path.rfind('/') + 1));
}

inline std::string folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : std::string(path.substr(0, slash));
}

// The path itself if it leads nowhere.
inline std::string real_path(const std::string& path) {
  std::error_code error;
  const auto resolved = std::filesystem::canonical(path, error);
  return error ? path : resolved.string();
}

inline bool exists(const std::string& path) { return ::access(path.c_str(), F_OK) == 0; }

// Empty if it is not set.
inline std::string value_of(const Environment& environment, const std::string& name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

}  // namespace ibguard::mpi
