#include "config/config_file.hpp"

#include "os/file.hpp"
#include "os/paths.hpp"

namespace ibguard::config {

Result<Config> load(const std::optional<std::string>& path) {
  const std::string file = path.value_or(paths::config_file());
  if (const auto text = os::read_file(file); !text && text.error().errno_value == ENOENT && !path) {
    return Config{};
  }
  return fail("{}: no key is supported yet", file);
}

}  // namespace ibguard::config
