#include "mpi/scratch_folder.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

namespace ibguard::mpi {
namespace {

// No descriptor if the folder is another user's, or in use.
os::Fd claim_folder(const std::string& path) {
  auto folder = os::open_file(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  struct stat status {};
  const bool claimed = folder && ::fstat(folder->get(), &status) == 0 &&
                       status.st_uid == ::geteuid() &&
                       ::flock(folder->get(), LOCK_EX | LOCK_NB) == 0;
  return claimed ? std::move(*folder) : os::Fd();
}

void remove_folder(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace

ScratchFolder::ScratchFolder(const std::string& parent) : path_(parent + "/ibguard-probe-XXXXXX") {
  for (const std::string& earlier : os::glob_beside(path_, "ibguard-probe-??????")) {
    if (claim_folder(earlier)) remove_folder(earlier);
  }
  if (::mkdtemp(path_.data()) != nullptr) lock_ = claim_folder(path_);
}

ScratchFolder::~ScratchFolder() {
  if (lock_) remove_folder(path_);
}

Environment ScratchFolder::variables() const {
  if (!lock_) return {};
  return {{"TMPDIR", path_}, {"OMPI_MCA_orte_tmpdir_base", path_}};
}

}  // namespace ibguard::mpi
