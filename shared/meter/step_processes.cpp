#include "meter/step_processes.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

std::string link_target(int directory, const std::string& name) {
  std::array<char, 64> target;
  const ssize_t length = ::readlinkat(directory, name.c_str(), target.data(), target.size());
  return {target.data(), static_cast<size_t>(std::max<ssize_t>(length, 0))};
}

void add_members(const std::string& cgroup, std::vector<int>& pids) {
  const std::string members = os::read_file(cgroup + "/cgroup.procs").value_or("");
  for (const std::string_view pid : split(members, "\n")) {
    pids.push_back(parse_number<int>(pid).value_or(0));
  }
  // Each task's cgroup has dozens of files; two links mean that none of them is a folder.
  struct stat status {};
  if (::stat(cgroup.c_str(), &status) != 0 || status.st_nlink == 2) return;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(cgroup, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code ignored; entry->is_directory(ignored)) add_members(entry->path(), pids);
  }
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

void ProcessWatch::note_descriptor(Watched& watched, const std::string& descriptor,
                                   std::string_view target) {
  std::string device;
  if (const auto inode = after(target, "socket:[")) {
    watched.process.sockets.insert(
        parse_number<std::uint64_t>(inode->substr(0, inode->size() - 1)).value_or(0));
  } else if (const auto digits = after(target, "/dev/infiniband/uverbs")) {
    const auto number = parse_number<unsigned>(*digits);
    if (!number) return;
    const std::string file =
        fmt::format("{}/sys/class/infiniband_verbs/uverbs{}/ibdev", root_, *number);
    device = trim(os::read_file(file).value_or(""));
  } else if (target.starts_with("/dev/hfi1_")) {
    device = *after(target, "/dev/");  // Omni-Path's PSM2 bypasses verbs
  }
  if (!device.empty() && watched.process.rdma_devices.insert(device).second) {
    watched.device_links[descriptor] = target;
  }
}

ProcessWatch::Watched ProcessWatch::read_process(int pid) {
  Watched watched{.process = {pid}, .turn = ++turns_};
  const std::string folder = fmt::format("{}/proc/{}", root_, pid);
  const auto directory = os::open_file(folder + "/fd", O_RDONLY | O_DIRECTORY);
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder + "/fd", error), end;
       directory && !error && entry != end && watched.descriptors < kMaxDescriptors;
       entry.increment(error), ++watched.descriptors) {
    const std::string descriptor = entry->path().filename();
    note_descriptor(watched, descriptor, link_target(directory->get(), descriptor));
  }
  const std::string name = os::read_file(folder + "/comm").value_or("");
  if (name.empty()) watched.descriptors = 0;
  watched.process.name = name.substr(0, name.size() - 1);
  return watched;
}

bool ProcessWatch::has_closed_a_device(const Watched& watched) const {
  return std::ranges::any_of(watched.device_links, [&](const auto& link) {
    const std::string path =
        fmt::format("{}/proc/{}/fd/{}", root_, watched.process.pid, link.first);
    return link_target(AT_FDCWD, path) != link.second;
  });
}

std::vector<StepProcess> ProcessWatch::read(size_t descriptors) {
  std::vector<int> pids;
  add_members(root_ + cgroup_.directory, pids);
  std::vector<Watched> members;
  for (const int pid : pids) {
    auto known = watched_.extract(pid);
    members.push_back(known ? std::move(known.mapped()) : Watched{{pid}});
  }
  watched_.clear();
  std::ranges::stable_sort(members, {}, &Watched::turn);

  std::vector<StepProcess> processes;
  size_t spent = 0;
  for (Watched& member : members) {
    const int pid = member.process.pid;
    if (spent < descriptors || has_closed_a_device(member)) {
      member = read_process(pid);
      spent += member.descriptors;
    }
    // An exiting process has closed everything, and must not look as if it gave up a device.
    if (member.turn == 0 || member.descriptors > 0) processes.push_back(member.process);
    watched_[pid] = std::move(member);
  }
  return processes;
}

}  // namespace ibguard::meter
