#include "node/machine.hpp"

#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <filesystem>

#include "os/file.hpp"

namespace ibguard::node {

std::string Machine::locate(const std::string& path) const {
  if (on_read_) on_read_(path);
  return sysroot_ + path;
}

Result<std::string> Machine::read(const std::string& path) const {
  return os::read_file(locate(path)).map([](const std::string& content) {
    return std::string(trim(content));
  });
}

Result<std::vector<std::string>> Machine::list(const std::string& path) const {
  auto entries = IBGUARD_TRY(os::list_directory(locate(path)));
  std::ranges::sort(entries, [](const std::string& a, const std::string& b) {
    return ::strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return entries;
}

std::vector<std::string> Machine::names(const std::string& path) const {
  return list(path).value_or(std::vector<std::string>{});
}

std::string Machine::link_target_name(const std::string& path) const {
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = ::readlink(locate(path).c_str(), buffer.data(), buffer.size());
  const auto parts = split({buffer.data(), static_cast<size_t>(std::max<ssize_t>(length, 0))}, "/");
  if (parts.empty()) return "";
  if (parts.back() != "..") return std::string(parts.back());
  // Tools that make a recording's links relative write "../.." for a parent.
  std::error_code error;
  return std::filesystem::canonical(sysroot_ + path, error).filename();
}

Result<struct stat> Machine::status(const std::string& path) const {
  struct stat found {};
  if (::stat(locate(path).c_str(), &found) != 0) return fail_errno(errno, "cannot find {}", path);
  return found;
}

bool Machine::has_acl(const std::string& path) const {
  return ::getxattr(locate(path).c_str(), "system.posix_acl_access", nullptr, 0) > 0;
}

}  // namespace ibguard::node
