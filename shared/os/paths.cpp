#include "os/paths.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <filesystem>

namespace ibguard::paths {
namespace {

// Of the program or plugin that holds this code.
std::string own_folder() {
  Dl_info unused;
  link_map* object = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&own_folder), &unused, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
  const bool is_plugin = object != nullptr && *object->l_name != '\0';
  std::error_code ignored;
  return (is_plugin ? std::filesystem::canonical(object->l_name, ignored)
                    : std::filesystem::read_symlink("/proc/self/exe", ignored))
      .parent_path();
}

// An installation may be moved as a whole, as `cmake --install --prefix` does.
std::string find_prefix() {
  const std::string folder = own_folder();
  for (const std::string_view part : build::kProgramDirs) {
    if (!folder.ends_with(part)) continue;
    std::string prefix = folder.substr(0, folder.size() - part.size());
    if (::access((prefix + build::kLibexecDir).c_str(), F_OK) == 0) return prefix;
  }
  return build::kPrefix;
}

const std::string& prefix() {
  static const std::string found = find_prefix();
  return found;
}

}  // namespace

std::string helper_program(std::string_view name) {
  return prefix() + build::kLibexecDir + "/" + std::string(name);
}

std::string plugin() { return prefix() + build::kPluginDir + "/ibguard.so"; }

}  // namespace ibguard::paths
