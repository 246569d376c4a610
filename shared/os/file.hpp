#pragma once

#include <fcntl.h>
#include <sys/types.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.hpp"
#include "base/time.hpp"

namespace ibguard::os {

class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Fd() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  void close();

 private:
  int fd_ = -1;
};

inline constexpr size_t kDefaultReadLimit = 1 << 20;

// Always adds O_CLOEXEC. A relative path starts at `directory`.
Result<Fd> open_file(const std::string& path, int flags, mode_t mode = 0, int directory = AT_FDCWD);

// A file past `limit` is an error (EFBIG). Never waits for a FIFO's writer.
Result<std::string> read_file(const std::string& path, size_t limit = kDefaultReadLimit,
                              int directory = AT_FDCWD);

Status write_all(int fd, std::string_view bytes);

enum class Durability { until_reboot, on_disk };

// Readers see the old content or the new, never a part.
Status replace_file(const std::string& path, std::string_view content, mode_t mode = 0644,
                    Durability durability = Durability::until_reboot);

// Creates missing parents too, each with exactly `mode`, whatever the umask.
Status make_directories(const std::string& path, mode_t mode = 0755);

// Sorted, without "." and "..".
Result<std::vector<std::string>> list_directory(const std::string& path, int directory = AT_FDCWD);

// What a glob matches, sorted. A relative one starts in the folder of `file`.
std::vector<std::string> glob_beside(const std::string& file, std::string_view pattern);

struct Pipe {
  Fd read_end;
  Fd write_end;
};
Result<Pipe> make_pipe();

// An exclusive lock that lasts as long as the descriptor. Only its creator can open the file.
Result<Fd> lock_file(const std::string& path, Deadline deadline);

}  // namespace ibguard::os
