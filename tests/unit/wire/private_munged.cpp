#include "private_munged.hpp"

#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <thread>

#include "os/file.hpp"
#include "wire/credential.hpp"

namespace ibguard::test {

PrivateMunged::PrivateMunged(char key_filler) {
  const std::string key = folder_.write("key", std::string(128, key_filler));
  ::chmod(key.c_str(), 0600);
  ::chmod(folder_.path().c_str(), 0755);
  const std::string socket_path = socket();
  const std::string pid_file = folder_ / "pid";
  const std::string seed_file = folder_ / "seed";
  const auto log = os::open_file(folder_ / "log", O_WRONLY | O_CREAT, 0600);

  pid_ = ::fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::dup2(log->get(), STDERR_FILENO);
    ::execl("/usr/sbin/munged", "munged", "--foreground", "--socket", socket_path.c_str(),
            "--key-file", key.c_str(), "--pid-file", pid_file.c_str(), "--seed-file",
            seed_file.c_str(), nullptr);
    ::_exit(127);
  }
  const Deadline deadline = Deadline::in(30s);
  while (!wire::seal({0, socket_path}, "")) {
    if (deadline.passed() || ::waitpid(pid_, nullptr, WNOHANG) != 0) {
      throw std::runtime_error("munged did not start: " + os::read_file(folder_ / "log").value());
    }
    std::this_thread::sleep_for(10ms);
  }
}

PrivateMunged::~PrivateMunged() {
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

}  // namespace ibguard::test
