#pragma once

#include <unistd.h>

#include <cerrno>
#include <utility>

#include "os/file.hpp"

namespace ibguard::os {

// A POSIX record lock, which unlike flock also keeps apart forked processes that share one
// descriptor. Taking it waits without a limit, so every holder must keep a deadline of its own.
class ProcessLock {
 public:
  static Result<ProcessLock> take(const Fd& file) {
    if (set(file.get(), F_WRLCK) != 0) return fail_errno(errno, "cannot lock a file");
    return ProcessLock(file.get());
  }
  ProcessLock(ProcessLock&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  ~ProcessLock() {
    if (fd_ >= 0) set(fd_, F_UNLCK);
  }

 private:
  explicit ProcessLock(int fd) : fd_(fd) {}
  static long set(int fd, short type) {
    struct flock whole_file = {.l_type = type, .l_whence = SEEK_SET};
    return TEMP_FAILURE_RETRY(::fcntl(fd, F_SETLKW, &whole_file));
  }
  int fd_;
};

}  // namespace ibguard::os
