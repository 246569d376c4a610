#include "node/recording.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "os/file.hpp"

namespace ibguard::node {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinkDepth = 8;

class Recorder {
 public:
  Recorder(std::string sysroot, std::string destination)
      : sysroot_(std::move(sysroot)), destination_(std::move(destination)) {}

  // Where `path` really is when followed from `place`; nothing if it is not there.
  Result<std::optional<fs::path>> copy(fs::path place, const fs::path& path, int depth) {
    for (const fs::path& part : path) {
      if (part == ".." || part == "." || part == "/" || part.empty()) {
        place = part == ".." ? place.parent_path() : (part == "/" ? part : place);
        continue;
      }
      const auto reached = IBGUARD_TRY(copy_entry(place / part, depth));
      if (!reached) return std::nullopt;
      place = *reached;
    }
    return place;
  }

 private:
  Result<std::optional<fs::path>> copy_entry(const fs::path& entry, int depth) {
    const std::string source = sysroot_ + entry.string();
    const std::string copied = destination_ + entry.string();
    struct stat status {};
    if (::lstat(source.c_str(), &status) != 0) return std::nullopt;

    if (S_ISLNK(status.st_mode)) {
      std::error_code error;
      const fs::path target = fs::read_symlink(source, error);
      if (error || target.is_absolute() || depth >= kMaxLinkDepth) return std::nullopt;
      if (::symlink(target.c_str(), copied.c_str()) != 0 && errno != EEXIST) {
        return fail_errno(errno, "cannot create {}", copied);
      }
      return copy(entry.parent_path(), target, depth + 1);
    }
    if (S_ISDIR(status.st_mode)) {
      IBGUARD_TRY(os::make_directories(copied));
    } else if (entry.string().starts_with("/dev/")) {
      IBGUARD_TRY(os::replace_file(copied, "", status.st_mode & 0666));
      std::ignore = ::lchown(copied.c_str(), static_cast<uid_t>(-1), status.st_gid);
    } else if (const auto content = os::read_file(source)) {
      IBGUARD_TRY(os::replace_file(copied, *content));
    }
    return entry;
  }

  std::string sysroot_;
  std::string destination_;
};

}  // namespace

Status record_paths(const std::string& sysroot, const std::set<std::string>& paths,
                    const std::string& destination) {
  if (::mkdir(destination.c_str(), 0755) != 0) {
    return fail_errno(errno, "cannot create {}", destination);
  }
  Recorder recorder(sysroot, destination);
  for (const std::string& path : paths) {
    if (path.starts_with("/sys") || path.starts_with("/dev") || path.starts_with("/proc/")) {
      IBGUARD_TRY(recorder.copy("/", path, 0));
    }
  }
  return {};
}

}  // namespace ibguard::node
