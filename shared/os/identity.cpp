#include "os/identity.hpp"

#include <pwd.h>
#include <sys/utsname.h>

#include <array>

namespace ibguard::os {

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

std::optional<uid_t> uid_of(const std::string& user) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings;
  ::getpwnam_r(user.c_str(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? std::optional(entry.pw_uid) : std::nullopt;
}

std::string user_name(uid_t uid) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings;
  ::getpwuid_r(uid, &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? entry.pw_name : std::to_string(uid);
}

}  // namespace ibguard::os
