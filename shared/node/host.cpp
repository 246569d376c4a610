#include "node/host.hpp"

#include <limits>

namespace ibguard::node {
namespace {

// Any user can call a process slurmd, so on a live node only root's pid file says which it is.
std::optional<std::string> find_slurmd(const Machine& machine, const std::string& pid_file) {
  for (const std::string& pid :
       machine.live() ? std::vector{machine.text(pid_file)} : machine.names("/proc")) {
    if (parse_number<int>(pid) && machine.text("/proc/" + pid + "/comm") == "slurmd") return pid;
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
