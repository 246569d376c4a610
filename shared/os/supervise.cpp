#include "os/supervise.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>

#include "os/file.hpp"
#include "os/log.hpp"

namespace ibguard::os {
namespace {

constexpr Duration::rep kWorkIsDone = -1;

[[noreturn]] void be_worker(const Fd& to_supervisor,
                            const std::function<void(const SetTimeLimit&)>& work) {
  ::prctl(PR_SET_NAME, "ibguard-worker");
  // Slurm waits until nobody holds our output open.
  if (const auto null = open_file("/dev/null", O_WRONLY)) {
    ::dup2(null->get(), STDOUT_FILENO);
    ::dup2(null->get(), STDERR_FILENO);
  }
  const auto tell = [&to_supervisor](Duration::rep message) {
    write_all(to_supervisor.get(), {reinterpret_cast<const char*>(&message), sizeof message});
  };
  try {
    work([&tell](Duration limit) { tell(limit.count()); });
    tell(kWorkIsDone);
  } catch (const std::exception& error) {
    log::error("{}", error.what());
  }
  ::_exit(0);
}

Status watch_worker(const Fd& from_worker, Duration time_limit) {
  const Deadline start = Deadline::in(0ms);
  for (;;) {
    pollfd readable{from_worker.get(), POLLIN, 0};
    const Duration left = start.earlier_by(-time_limit).remaining();
    const int ready = ::poll(&readable, 1, static_cast<int>(left.count()));
    if (ready == 0) return fail("no result in time");
    if (ready < 0) return fail("interrupted");
    Duration::rep message = 0;
    if (::read(from_worker.get(), &message, sizeof message) != sizeof message) {
      return fail("its process ended early");
    }
    if (message == kWorkIsDone) return {};
    time_limit = Duration(message);
  }
}

}  // namespace

Status run_supervised(Duration time_limit, const std::function<void(const SetTimeLimit&)>& work) {
  auto [from_worker, to_supervisor] = IBGUARD_TRY(make_pipe());
  const pid_t worker = ::fork();
  if (worker < 0) return fail_errno(errno, "cannot fork");
  if (worker == 0) be_worker(to_supervisor, work);
  to_supervisor.close();

  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) std::signal(signal, [](int) {});
  Status status = watch_worker(from_worker, time_limit);
  if (!status) ::kill(worker, SIGKILL);
  return status;
}

}  // namespace ibguard::os
