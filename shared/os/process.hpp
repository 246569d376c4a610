#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::os {

struct Command {
  std::vector<std::string> argv;  // no shell; a bare name is looked up on this process's PATH
  std::optional<std::vector<std::string>> environment;  // NAME=value; this process's if absent
  std::string input;
};

struct Finished {
  int exit_status = 0;  // 128 + N after signal N
  std::string output;
  std::string errors;
};

// Starts the command in its own process group, with only these descriptors. The caller reaps it.
Result<pid_t> spawn(const Command& command, std::array<int, 3> standard_streams);

// Runs the command in its own process group. At the deadline (ETIMEDOUT), or past 64 MiB of
// output (EFBIG), the group is killed and the result is an error.
Result<Finished> run(const Command& command, Deadline deadline);

std::optional<std::string> environment_variable(const char* name);

}  // namespace ibguard::os
