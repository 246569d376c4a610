#include "os/process.hpp"

#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "os/file.hpp"

namespace ibguard::os {
namespace {

constexpr size_t kMaxOutputBytes = 64 << 20;

// A file, so that a child which never reads can neither block us nor raise SIGPIPE.
Result<Fd> make_input(std::string_view input) {
  Fd file(::memfd_create("input", MFD_CLOEXEC));
  if (!file) return fail_errno(errno, "cannot make a child's input");
  IBGUARD_TRY(write_all(file.get(), input));
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<int> exit_status_of(pid_t child) {
  int status = 0;
  const pid_t reaped = ::waitpid(child, &status, WNOHANG);
  if (reaped == 0) return std::nullopt;
  if (reaped < 0) return 0;  // the host process ignores SIGCHLD, so the status is gone
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Watches the child as well as its pipes, which a grandchild may hold open.
Result<Finished> collect(pid_t child, const Fd& output, const Fd& errors, Deadline deadline) {
  Finished finished;
  std::array<pollfd, 2> streams{{{output.get(), POLLIN, 0}, {errors.get(), POLLIN, 0}}};
  const std::array<std::string*, 2> texts{&finished.output, &finished.errors};
  std::optional<int> status;
  for (long pause_us = 50;;) {
    const bool closed = streams[0].fd < 0 && streams[1].fd < 0;
    if (closed) pause_us = std::min(pause_us * 2, 20'000L);
    const timespec wait{0, status ? 0 : (closed ? pause_us : 50'000) * 1000};
    const int ready = ::ppoll(streams.data(), streams.size(), &wait, nullptr);
    for (size_t i = 0; ready > 0 && i < streams.size(); ++i) {
      if (streams[i].revents == 0) continue;
      std::array<char, 65536> buffer;
      const ssize_t count = TEMP_FAILURE_RETRY(::read(streams[i].fd, buffer.data(), buffer.size()));
      if (count <= 0) streams[i].fd = -1;
      if (count > 0) texts[i]->append(buffer.data(), static_cast<size_t>(count));
      if (texts[i]->size() > kMaxOutputBytes) return tl::unexpected(Error{"", EFBIG});
    }
    if (status && ready == 0) break;
    if (!status) status = exit_status_of(child);
    if (!status && deadline.passed()) return tl::unexpected(Error{"", ETIMEDOUT});
  }
  finished.exit_status = *status;
  return finished;
}

}  // namespace

Result<pid_t> spawn(const Command& command, std::array<int, 3> standard_streams) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    posix_spawn_file_actions_adddup2(&actions, standard_streams.at(stream), stream);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);

  // Slurm's processes block and ignore signals, which a child would inherit.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const auto argv = c_strings(command.argv);
  const auto envp = command.environment ? c_strings(*command.environment) : std::vector<char*>{};
  pid_t child = 0;
  const int error = ::posix_spawnp(&child, argv[0], &actions, &attributes, argv.data(),
                                   command.environment ? envp.data() : environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) return fail_errno(error, "cannot run {}", command.argv.front());
  return child;
}

Result<Finished> run(const Command& command, Deadline deadline) {
  const Fd input = IBGUARD_TRY(make_input(command.input));
  Pipe output = IBGUARD_TRY(make_pipe());
  Pipe errors = IBGUARD_TRY(make_pipe());
  const pid_t child =
      IBGUARD_TRY(spawn(command, {input.get(), output.write_end.get(), errors.write_end.get()}));
  output.write_end.close();
  errors.write_end.close();

  auto finished = collect(child, output.read_end, errors.read_end, deadline);
  if (finished) return finished;

  // A child stuck in a driver outlives SIGKILL; a zombie is better than a hang.
  ::kill(-child, SIGKILL);
  const Deadline reaping = Deadline::in(200ms);
  while (!exit_status_of(child) && !reaping.passed()) std::this_thread::sleep_for(2ms);
  return fail_errno(finished.error().errno_value, "{} was stopped", command.argv.front());
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

}  // namespace ibguard::os
