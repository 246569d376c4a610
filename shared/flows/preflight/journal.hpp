#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "flows/preflight/notes.hpp"
#include "model/mpi.hpp"
#include "os/file.hpp"

namespace ibguard::flows {

// What earlier steps of a job left on this node.
struct Journal {
  std::vector<PreflightNote> notes;
  std::set<std::string> said;                 // keys of the messages that the user has had
  std::map<std::string, ProbeReport> probes;  // by a hash of all that they depend on
};
IBGUARD_DECLARE_JSON(Journal);

// Root's file in the job's folder. A task opens it while it is still root, and the descriptor is
// closed before the user's program starts, so the user can neither grow nor replace it.
class JournalFile {
 public:
  static std::string path_of(std::uint32_t job);
  static Result<JournalFile> open(const std::string& path);

  Journal read() const;

  // Adds what is new, while there is room. Returns the keys in `news.said` that were new.
  Result<std::set<std::string>> add(const Journal& news) const;

 private:
  explicit JournalFile(os::Fd file) : file_(std::move(file)) {}
  os::Fd file_;
};

}  // namespace ibguard::flows
