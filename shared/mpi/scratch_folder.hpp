#pragma once

#include <string>

#include "model/mpi.hpp"
#include "os/file.hpp"

namespace ibguard::mpi {

// For the session folders that a library leaves when it is not finalised. A step that is killed
// during its probe leaves this folder too, so each one first removes the user's abandoned ones.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::string& parent = "/tmp");
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  Environment variables() const;

 private:
  std::string path_;
  os::Fd lock_;
};

}  // namespace ibguard::mpi
