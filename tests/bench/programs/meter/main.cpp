// meter_bench FOLDER PROCESSES DESCRIPTORS: the CPU time of one look at a step of that size.
// The processes are real. Their cgroups are plain folders, made in the empty FOLDER.
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <filesystem>

#include "base/text.hpp"
#include "meter/step_processes.hpp"
#include "os/file.hpp"

using namespace ibguard;

namespace {

pid_t start_idle_process() {
  const pid_t child = ::fork();
  if (child != 0) return child;
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (;;) ::pause();
}

double milliseconds_to_read(meter::ProcessWatch& watch, size_t descriptors) {
  constexpr int kRounds = 40;
  const std::clock_t start = std::clock();
  for (int round = 0; round < kRounds; ++round) watch.read(descriptors);
  return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / kRounds;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const std::string folder = argv[1];
  for (int i = parse_number<int>(argv[3]).value_or(0); i > 0; --i)
    ::socket(AF_UNIX, SOCK_STREAM, 0);
  for (int i = parse_number<int>(argv[2]).value_or(0); i > 0; --i) {
    const std::string task = fmt::format("{}/task_{}", folder, i);
    std::filesystem::create_directory(task);
    if (!os::replace_file(task + "/cgroup.procs", fmt::to_string(start_idle_process()))) return 1;
  }
  meter::ProcessWatch watch({folder});
  const double whole = milliseconds_to_read(watch, meter::ProcessWatch::kEveryDescriptor);
  fmt::print("{:.2f} ms every 250 ms at first, {:.2f} ms every 4 s later; {:.2f} ms to read all\n",
             milliseconds_to_read(watch, meter::descriptors_for(250ms)),
             milliseconds_to_read(watch, meter::descriptors_for(4s)), whole);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
