#include "os/file.hpp"

#include <dirent.h>
#include <glob.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <memory>
#include <thread>

namespace ibguard::os {
namespace {

std::string parent_of(const std::string& path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string::npos) return ".";
  return path.substr(0, std::max<size_t>(slash, 1));
}

Status sync_file(const Fd& file, const std::string& path) {
  if (::fsync(file.get()) != 0) return fail_errno(errno, "cannot flush {}", path);
  return {};
}

}  // namespace

void Fd::close() {
  if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

Result<Fd> open_file(const std::string& path, int flags, mode_t mode, int directory) {
  Fd file(::openat(directory, path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) return fail_errno(errno, "cannot open {}", path);
  return file;
}

Result<std::string> read_file(const std::string& path, size_t limit, int directory) {
  const Fd file = IBGUARD_TRY(open_file(path, O_RDONLY | O_NONBLOCK | O_NOCTTY, 0, directory));
  std::string content;
  std::array<char, 16384> buffer;
  for (;;) {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), buffer.data(), buffer.size()));
    if (count < 0) return fail_errno(errno, "cannot read {}", path);
    if (count == 0) return content;
    content.append(buffer.data(), static_cast<size_t>(count));
    if (content.size() > limit) return fail_errno(EFBIG, "{} is over {} bytes", path, limit);
  }
}

Status write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (count < 0) return fail_errno(errno, "cannot write");
    bytes.remove_prefix(static_cast<size_t>(count));
  }
  return {};
}

Status replace_file(const std::string& path, std::string_view content, mode_t mode,
                    Durability durability) {
  std::string temporary = parent_of(path) + "/.new-XXXXXX";
  const Fd file(::mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) return fail_errno(errno, "cannot write {}", path);

  const auto put_in_place = [&]() -> Status {
    if (const auto written = write_all(file.get(), content); !written) {
      return fail_errno(written.error().errno_value, "cannot write {}", path);
    }
    if (durability == Durability::on_disk) IBGUARD_TRY(sync_file(file, path));
    if (::fchmod(file.get(), mode) != 0 || ::rename(temporary.c_str(), path.c_str()) != 0) {
      return fail_errno(errno, "cannot replace {}", path);
    }
    if (durability == Durability::until_reboot) return {};
    const Fd directory = IBGUARD_TRY(open_file(parent_of(path), O_RDONLY | O_DIRECTORY));
    return sync_file(directory, path);
  };
  Status status = put_in_place();
  if (!status) ::unlink(temporary.c_str());
  return status;
}

Status make_directories(const std::string& path, mode_t mode) {
  int result = ::mkdir(path.c_str(), mode);
  if (result != 0 && errno == ENOENT && parent_of(path) != path) {
    IBGUARD_TRY(make_directories(parent_of(path), mode));
    result = ::mkdir(path.c_str(), mode);
  }
  if (result == 0) result = ::chmod(path.c_str(), mode);
  if (result != 0 && errno != EEXIST) return fail_errno(errno, "cannot create {}", path);
  return {};
}

Result<std::vector<std::string>> list_directory(const std::string& path, int directory) {
  dirent** entries = nullptr;
  const int count = ::scandirat(directory, path.c_str(), &entries, nullptr, nullptr);
  if (count < 0) return fail_errno(errno, "cannot list {}", path);
  std::vector<std::string> names;
  for (int i = 0; i < count; ++i) {
    const std::string_view name = entries[i]->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
    std::free(entries[i]);
  }
  std::free(entries);
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> glob_beside(const std::string& file, std::string_view pattern) {
  const std::string folder = pattern.starts_with('/') ? "" : parent_of(file) + "/";
  glob_t found{};
  ::glob((folder + std::string(pattern)).c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  ::globfree(&found);
  return paths;
}

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return fail_errno(errno, "cannot make a pipe");
  return Pipe{Fd(ends[0]), Fd(ends[1])};
}

Result<Fd> lock_file(const std::string& path, Deadline deadline) {
  Fd file = IBGUARD_TRY(open_file(path, O_RDWR | O_CREAT | O_NOFOLLOW, 0600));
  // flock has no timeout of its own.
  for (Duration pause = 1ms; ::flock(file.get(), LOCK_EX | LOCK_NB) != 0;
       pause = std::min<Duration>(pause * 2, 20ms)) {
    if (errno != EWOULDBLOCK) return fail_errno(errno, "cannot lock {}", path);
    if (deadline.passed()) return fail_errno(ETIMEDOUT, "cannot lock {}", path);
    std::this_thread::sleep_for(pause);
  }
  return file;
}

}  // namespace ibguard::os
