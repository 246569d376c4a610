#include "meter/step_processes.hpp"

#include <unistd.h>

#include <array>
#include <filesystem>

#include "os/file.hpp"

namespace ibguard::meter {
namespace {

// A process can open as many files as it likes; devices and first connections come early.
constexpr size_t kMaxDescriptors = 16384;

std::optional<std::string_view> after(std::string_view text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  return text.substr(prefix.size());
}

void note_descriptor(StepProcess& process, std::string_view target, const std::string& root) {
  if (const auto inode = after(target, "socket:[")) {
    process.sockets.insert(
        parse_number<std::uint64_t>(inode->substr(0, inode->size() - 1)).value_or(0));
  } else if (const auto digits = after(target, "/dev/infiniband/uverbs")) {
    const auto number = parse_number<unsigned>(*digits);
    if (!number) return;
    const auto device =
        os::read_file(fmt::format("{}/sys/class/infiniband_verbs/uverbs{}/ibdev", root, *number));
    if (device) process.rdma_devices.emplace(trim(*device));
  } else if (target.starts_with("/dev/hfi1_")) {
    process.rdma_devices.emplace(*after(target, "/dev/"));  // Omni-Path's PSM2 bypasses verbs
  }
}

std::optional<StepProcess> read_process(int pid, const std::string& root) {
  const std::string folder = fmt::format("{}/proc/{}", root, pid);
  StepProcess process{pid};
  std::error_code error;
  size_t count = 0;
  for (std::filesystem::directory_iterator entry(folder + "/fd", error), end;
       !error && entry != end && count < kMaxDescriptors; entry.increment(error), ++count) {
    std::array<char, 64> target;
    const ssize_t length = ::readlink(entry->path().c_str(), target.data(), target.size());
    if (length > 0) note_descriptor(process, {target.data(), static_cast<size_t>(length)}, root);
  }
  // An exiting process has closed everything, and must not look as if it gave up a device.
  const auto name = os::read_file(folder + "/comm");
  if (!name || name->empty() || count == 0) return std::nullopt;
  process.name = name->substr(0, name->size() - 1);
  return process;
}

}  // namespace

Result<StepCgroup> find_step_cgroup(std::string_view memberships) {
  for (const std::string_view line : split(memberships, "\n")) {
    const size_t step = line.find("/step_");
    if (step == std::string_view::npos) continue;
    const std::string_view entry = line.substr(0, line.find('/', step + 1));
    const std::string_view controller_and_path = entry.substr(entry.find(':') + 1);
    if (const auto path = after(controller_and_path, ":")) {
      return StepCgroup{fmt::format("/sys/fs/cgroup{}/user", *path), true};
    }
    if (const auto path = after(controller_and_path, "freezer:")) {
      return StepCgroup{fmt::format("/sys/fs/cgroup/freezer{}", *path), false};
    }
  }
  return fail("the step has no cgroup; Slurm needs ProctrackType=proctrack/cgroup");
}

std::vector<StepProcess> read_step_processes(const StepCgroup& cgroup, const std::string& root) {
  std::vector<StepProcess> processes;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(root + cgroup.directory, error), end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().filename() != "cgroup.procs") continue;
    const std::string pids = os::read_file(entry->path()).value_or("");
    for (const std::string_view pid : split(pids, "\n")) {
      if (auto process = read_process(parse_number<int>(pid).value_or(0), root)) {
        processes.push_back(std::move(*process));
      }
    }
  }
  return processes;
}

}  // namespace ibguard::meter
