#include "meter_process.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/json.hpp"
#include "hook.hpp"
#include "os/threads.hpp"

namespace ibguard::spank {
namespace {

constexpr Duration kMeterTimeout = 8s;

Result<std::array<os::Fd, 2>> make_socket_pair() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return fail_errno(errno, "cannot make a socket for the meter");
  }
  return std::array{os::Fd(ends[0]), os::Fd(ends[1])};
}

// The step's cgroup cannot be removed while the meter is in it. slurmstepd may reap it first.
void wait_until_gone(pid_t pid) {
  const Deadline deadline = Deadline::in(1s);
  while (::waitpid(pid, nullptr, WNOHANG) == 0 && !deadline.passed())
    std::this_thread::sleep_for(1ms);
}

}  // namespace

struct MeterProcess::Relay {
  os::Fd socket;
  std::promise<bool> counting;

  // Until the meter exits. True if it said that it was done.
  bool run() {
    bool started = false;
    bool finished = false;
    std::array<char, 2048> buffer;
    for (ssize_t length = 0;
         (length = ::recv(socket.get(), buffer.data(), buffer.size(), 0)) != 0;) {
      if (length < 0 && errno == EINTR) continue;
      if (length < 0) break;
      const std::string_view line(buffer.data(), static_cast<size_t>(length));
      const size_t space = line.find(' ');
      const auto word = enum_from_name<flows::MeterWord>(line.substr(0, space));
      using enum flows::MeterWord;
      if (word == ready && !std::exchange(started, true)) counting.set_value(true);
      if (word == notice || word == stop) tell_user(trim(line.substr(space + 1)));
      if (word == stop) cancel_step(launched_step().job, launched_step().step);
      finished |= word == done;
    }
    if (!started) counting.set_value(false);
    return finished;
  }
};

MeterProcess::MeterProcess(pid_t pid, std::unique_ptr<Relay> relay)
    : pid_(pid),
      relay_(std::move(relay)),
      relayed_(std::async(std::launch::async, [this] { return relay_->run(); })) {}

Result<std::unique_ptr<MeterProcess>> MeterProcess::start(const flows::MeterRequest& request) {
  auto [our_end, meter_end] = IBGUARD_TRY(make_socket_pair());
  const os::Fd nowhere = IBGUARD_TRY(os::open_file("/dev/null", O_RDWR));
  os::Command command = step_program({"meter"});
  command.environment->push_back(
      fmt::format("{}={}", flows::kMeterRequestVariable, dump_json(request)));
  const pid_t pid =
      IBGUARD_TRY(os::spawn(command, {nowhere.get(), meter_end.get(), nowhere.get()}));
  meter_end.close();

  auto relay = std::make_unique<Relay>();
  relay->socket = std::move(our_end);
  auto counting = relay->counting.get_future();
  std::unique_ptr<MeterProcess> meter(new MeterProcess(pid, std::move(relay)));
  const auto started = os::await(counting, Deadline::in(kMeterTimeout));
  if (started.value_or(false)) return meter;
  if (!started) meter->abandon();
  wait_until_gone(pid);
  return fail("the meter did not start");
}

MeterProcess::~MeterProcess() = default;

// The thread is always joined, as the plugin is unloaded right after its last hook.
void MeterProcess::abandon() {
  ::kill(pid_, SIGKILL);
  ::shutdown(relay_->socket.get(), SHUT_RDWR);
}

bool MeterProcess::finish() {
  ::shutdown(relay_->socket.get(), SHUT_WR);
  const auto done = os::await(relayed_, Deadline::in(kMeterTimeout));
  if (!done) abandon();
  wait_until_gone(pid_);
  return done.value_or(false);
}

}  // namespace ibguard::spank
