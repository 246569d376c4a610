#include "os/identity.hpp"

#include <grp.h>
#include <pwd.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>

namespace ibguard::os {
namespace {

struct Account {
  std::string name;
  uid_t uid;
  gid_t gid;
};

template <class Lookup, class Key>
std::optional<Account> find_account(Lookup lookup, Key key) {
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings;
  lookup(key, &entry, strings.data(), strings.size(), &found);
  if (found == nullptr) return std::nullopt;
  return Account{entry.pw_name, entry.pw_uid, entry.pw_gid};
}

}  // namespace

std::string host_name() {
  utsname system{};
  ::uname(&system);
  return system.nodename;
}

std::optional<uid_t> uid_of(const std::string& user) {
  const auto account = find_account(::getpwnam_r, user.c_str());
  return account ? std::optional(account->uid) : std::nullopt;
}

std::string user_name(uid_t uid) {
  const auto account = find_account(::getpwuid_r, uid);
  return account ? account->name : std::to_string(uid);
}

Status become_user(uid_t uid) {
  const auto account = find_account(::getpwuid_r, uid);
  if (!account) return fail("no user has uid {}", uid);
  if (::initgroups(account->name.c_str(), account->gid) != 0 || ::setgid(account->gid) != 0 ||
      ::setuid(uid) != 0) {
    return fail_errno(errno, "cannot become {}", account->name);
  }
  return {};
}

}  // namespace ibguard::os
