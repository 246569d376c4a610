// What srun does when mpirun starts it to launch its daemons.
#include <sys/stat.h>

#include <cstdlib>

#include "base/json.hpp"
#include "flows/preflight/step_protocol.hpp"
#include "mpi/command_line.hpp"
#include "mpi/paths.hpp"
#include "preflight.hpp"

namespace ibguard::spank {
namespace {

Status export_command(pid_t mpirun, const std::string& program) {
  constexpr size_t kMaxCommandBytes = 16 << 10;
  const std::string words =
      IBGUARD_TRY(os::read_file(fmt::format("/proc/{}/cmdline", mpirun), kMaxCommandBytes));
  std::vector<std::string> command = {program};
  for (size_t end = words.find('\0'); end < words.size() - 1; end = words.find('\0', end + 1)) {
    command.emplace_back(&words[end + 1]);
  }
  ::setenv(flows::kMpirunVariable, dump_json(command).c_str(), 1);
  return {};
}

// From a file of /proc with lines such as "PPid:\t12". Zero if it is not there.
int proc_field(const std::string& path, std::string_view name, int base) {
  const std::string text = os::read_file(path).value_or("");
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with(name))
      return parse_number<int>(trim(line.substr(name.size())), base).value_or(0);
  }
  return 0;
}

// mpirun's standard error, or an ancestor's. Opening it anew gives us an offset of our own, so we
// must keep out of a file that its owner does not append to.
Result<os::Fd> open_users_errors(pid_t process) {
  for (; process > 1; process = proc_field(fmt::format("/proc/{}/status", process), "PPid:", 10)) {
    const std::string path = fmt::format("/proc/{}/fd/2", process);
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) break;
    const int flags = proc_field(fmt::format("/proc/{}/fdinfo/2", process), "flags:", 8);
    if (S_ISREG(status.st_mode) && (flags & O_APPEND) == 0) continue;
    auto stream = os::open_file(path, O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK);
    if (stream && ::fcntl(stream->get(), F_SETFL, O_APPEND) == 0) return stream;
  }
  return fail("cannot write to mpirun's output");
}

// Open MPI's mpirun sends srun's output to /dev/null, and with it all that the nodes tell the user.
Status rescue_messages(pid_t mpirun) {
  if (mpi::real_path("/proc/self/fd/2") != "/dev/null") return {};
  const os::Fd errors = IBGUARD_TRY(open_users_errors(mpirun));
  const auto [read_end, write_end] = IBGUARD_TRY(os::make_pipe());
  IBGUARD_TRY(os::spawn(step_program({"relay"}), {read_end.get(), errors.get(), STDERR_FILENO}));
  if (::dup2(write_end.get(), STDERR_FILENO) < 0) return fail_errno(errno, "cannot redirect srun");
  return {};
}

}  // namespace

Status serve_mpirun() {
  ::unsetenv(flows::kMpirunVariable);
  const pid_t parent = ::getppid();
  const std::string program = mpi::real_path(fmt::format("/proc/{}/exe", parent));
  if (!mpi::is_mpirun(program)) return {};
  Status rescued = rescue_messages(parent);
  IBGUARD_TRY(export_command(parent, program));
  return rescued;
}

}  // namespace ibguard::spank
