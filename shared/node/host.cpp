#include "node/host.hpp"

#include <array>
#include <limits>

namespace ibguard::node {
namespace {

// From 23.11 on, slurmd writes no pid file when systemd starts it.
constexpr std::array kUnitProcesses = {
    "/sys/fs/cgroup/system.slice/slurmd.service/cgroup.procs",
    "/sys/fs/cgroup/systemd/system.slice/slurmd.service/cgroup.procs"};

template <class Pids>
std::optional<std::string> slurmd_among(const Machine& machine, const Pids& pids) {
  for (const std::string_view pid : pids) {
    if (parse_number<int>(pid) && machine.text(fmt::format("/proc/{}/comm", pid)) == "slurmd")
      return std::string(pid);
  }
  return std::nullopt;
}

// Any user can call a process slurmd, so on a live node only root's files say which it is.
std::optional<std::string> find_slurmd(const Machine& machine, const std::string& pid_file) {
  if (!machine.live()) return slurmd_among(machine, machine.names("/proc"));
  for (const char* file : {pid_file.c_str(), kUnitProcesses[0], kUnitProcesses[1]}) {
    const std::string pids = machine.text(file);
    if (auto pid = slurmd_among(machine, split(pids, kWhitespace))) return pid;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> parse_hard_memlock(std::string_view limits) {
  constexpr std::string_view kLabel = "Max locked memory";
  for (const std::string_view line : split(limits, "\n")) {
    if (!line.starts_with(kLabel)) continue;
    const auto columns = split(line.substr(kLabel.size()), kWhitespace);
    if (columns.size() < 2) break;
    if (columns[1] == "unlimited") return std::numeric_limits<std::uint64_t>::max();
    return parse_number<std::uint64_t>(columns[1]);
  }
  return std::nullopt;
}

}  // namespace

std::int64_t now_ms() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<Duration>(now).count();
}

std::string read_boot_id(const Machine& machine) {
  return machine.text("/proc/sys/kernel/random/boot_id");
}

std::optional<Duration> read_uptime(const Machine& machine) {
  const std::string text = machine.text("/proc/uptime");
  const auto seconds = parse_number<std::uint32_t>(text.substr(0, text.find_first_of(". ")));
  if (!seconds) return std::nullopt;
  return std::chrono::seconds(*seconds);
}

void read_slurmd(const Machine& machine, const std::string& pid_file, NodeSnapshot& snapshot) {
  if (const auto pid = find_slurmd(machine, pid_file)) {
    snapshot.slurmd_memlock = parse_hard_memlock(machine.text("/proc/" + *pid + "/limits"));
  } else {
    snapshot.in_container = machine.exists("/.singularity.d") || machine.exists("/.dockerenv") ||
                            machine.exists("/run/.containerenv");
  }
}

}  // namespace ibguard::node
