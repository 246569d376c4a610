#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "base/result.hpp"

namespace ibguard::os {

std::string host_name();
std::optional<uid_t> uid_of(const std::string& user);

// The number itself where the user is unknown.
std::string user_name(uid_t uid);

// Gives up root for good.
Status become_user(uid_t uid);

}  // namespace ibguard::os
