#pragma once

#include <sys/types.h>

#include <string>

#include "support/temporary_directory.hpp"

namespace ibguard::test {

// A munged with its own key and socket, so that the host's is left alone.
class PrivateMunged {
 public:
  explicit PrivateMunged(char key_filler);
  PrivateMunged(const PrivateMunged&) = delete;
  PrivateMunged& operator=(const PrivateMunged&) = delete;
  ~PrivateMunged();

  std::string socket() const { return folder_ / "socket"; }

 private:
  TemporaryDirectory folder_;
  pid_t pid_ = 0;
};

}  // namespace ibguard::test
