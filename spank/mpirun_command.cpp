#include <cstdlib>

#include "base/json.hpp"
#include "flows/preflight/step_protocol.hpp"
#include "mpi/command_line.hpp"
#include "mpi/paths.hpp"
#include "preflight.hpp"

namespace ibguard::spank {

Status pass_on_mpirun_command() {
  constexpr size_t kMaxCommandBytes = 16 << 10;
  ::unsetenv(flows::kMpirunVariable);
  const std::string parent = fmt::format("/proc/{}", ::getppid());
  const std::string program = mpi::real_path(parent + "/exe");
  if (!mpi::is_mpirun(program)) return {};

  const std::string words = IBGUARD_TRY(os::read_file(parent + "/cmdline", kMaxCommandBytes));
  std::vector<std::string> command = {program};
  for (size_t end = words.find('\0'); end < words.size() - 1; end = words.find('\0', end + 1)) {
    command.emplace_back(&words[end + 1]);
  }
  ::setenv(flows::kMpirunVariable, dump_json(command).c_str(), 1);
  return {};
}

}  // namespace ibguard::spank
