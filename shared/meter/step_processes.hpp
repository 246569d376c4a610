#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/step_sample.hpp"

namespace ibguard::meter {

// The cgroup of a step's own processes. In v2 that leaves out slurmstepd, with its output and PMIx.
struct StepCgroup {
  std::string directory;
  bool unified = false;  // cgroup v2
};

// From the text of /proc/PID/cgroup, for a task or its slurmstepd.
Result<StepCgroup> find_step_cgroup(std::string_view memberships);

// How many to read after such a pause: one takes a few microseconds.
inline size_t descriptors_for(Duration pause) { return std::max<size_t>(500, 2 * pause.count()); }

// Follows which devices and sockets a step's processes have open.
class ProcessWatch {
 public:
  static constexpr size_t kEveryDescriptor = SIZE_MAX;

  // `root` is where /proc and /sys are found.
  explicit ProcessWatch(StepCgroup cgroup, std::string root = "")
      : cgroup_(std::move(cgroup)), root_(std::move(root)) {}

  // A full node has tens of thousands of descriptors, and reading them takes time from the job. So
  // processes take turns until about `descriptors` are read. The others are as last seen, unless
  // they have closed a device.
  std::vector<StepProcess> read(size_t descriptors);

 private:
  struct Watched {
    StepProcess process;
    std::map<std::string, std::string> device_links;  // descriptor to target
    size_t descriptors = 0;
    std::uint64_t turn = 0;  // when it was last read; 0 for never
  };
  Watched read_process(int pid);
  void note_descriptor(Watched& watched, const std::string& descriptor, std::string_view target);
  bool has_closed_a_device(const Watched& watched) const;

  StepCgroup cgroup_;
  std::string root_;
  std::map<int, Watched> watched_;
  std::uint64_t turns_ = 0;
};

}  // namespace ibguard::meter
