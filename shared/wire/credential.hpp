#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "base/result.hpp"

namespace ibguard::wire {

// Who may act on the cluster, and who may answer as one of our daemons.
struct Trust {
  uid_t slurm_uid = 0;
  std::string munge_socket;  // munge's default if empty

  bool privileged(uid_t uid) const { return uid == 0 || uid == slurm_uid; }
};

struct Authenticated {
  uid_t uid = 0;
  std::string payload;
};

Result<std::string> seal(const Trust& trust, std::string_view payload);

// Fails for a forged, expired or replayed credential.
Result<Authenticated> unseal(const Trust& trust, const std::string& credential);

}  // namespace ibguard::wire
