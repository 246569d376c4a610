#include "judge/mpi/launch.hpp"

#include <algorithm>

#include "base/units.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

// UCX cannot start under the kernel's default of 8 MiB. Above this we are no longer sure.
constexpr std::uint64_t kHopelessMemlockBytes = 16 << 20;

bool has_component(const MpiLibrary& library, std::string_view prefix) {
  return std::ranges::any_of(
      library.components, [prefix](const std::string& name) { return name.starts_with(prefix); });
}

// The plugin that the library needs instead of `plugin`, where we are sure that it needs another.
std::optional<std::string_view> needed_plugin(const MpiLibrary& library, std::string_view plugin) {
  const bool pmix = plugin.starts_with("pmix");
  if (!pmix && plugin != "pmi2" && plugin != "none") return std::nullopt;
  if (library.family == MpiFamily::mpich && !library.links_pmi_library && plugin != "pmi2") {
    return "pmi2";
  }
  if (library.family != MpiFamily::open_mpi || pmix) return std::nullopt;
  if (library.version >= std::vector{5}) return "pmix";
  const bool speaks_slurms_pmi =
      has_component(library, "pmix_s") || has_component(library, "pmix_cray");
  if (has_component(library, "pmix_") && !speaks_slurms_pmi) return "pmix";
  return std::nullopt;
}

}  // namespace

std::optional<Finding> check_launcher(const MpiSnapshot& snapshot) {
  if (!snapshot.library || snapshot.library->family == MpiFamily::other) return std::nullopt;
  const MpiLibrary& library = *snapshot.library;
  const Launch& launch = snapshot.launch;
  const bool open_mpi = library.family == MpiFamily::open_mpi;
  if (!launch.mpirun.empty()) {
    // MPICH and Intel MPI share a protocol, and an MPICH with PMIx runs under Open MPI's mpirun.
    if (launch.mpirun_family == MpiFamily::other || library.links_pmi_library ||
        (launch.mpirun_family == MpiFamily::open_mpi) == open_mpi) {
      return std::nullopt;
    }
    Finding finding = make_finding(
        findings::kMpiLauncherMismatch, "mpirun",
        fmt::format("{} is another MPI's, so each task would be rank 0 of 1", launch.mpirun));
    finding.remedy = fmt::format("put the mpirun of {} first on PATH", library.path);
    return finding;
  }
  const auto needed = launch.tasks > 1 ? needed_plugin(library, launch.slurm_plugin) : std::nullopt;
  if (!needed) return std::nullopt;
  const bool aborts = open_mpi && library.version < std::vector{5};
  Finding finding =
      make_finding(findings::kMpiLauncherMismatch, "--mpi=" + launch.slurm_plugin,
                   fmt::format("{} speaks only {}, so each of {} tasks would {}", library.path,
                               *needed, launch.tasks, aborts ? "abort" : "be rank 0 of 1"));
  finding.remedy = fmt::format("srun --mpi={}", *needed);
  return finding;
}

std::optional<Finding> check_task_memlock(const MpiSnapshot& snapshot) {
  const auto is_hopeless = [](const auto& limit) {
    return limit && *limit <= kHopelessMemlockBytes;
  };
  if (!is_hopeless(snapshot.memlock_bytes)) return std::nullopt;
  const bool hard = is_hopeless(snapshot.hard_memlock_bytes);
  Finding finding = make_finding(findings::kMpiMemlock, "memlock",
                                 fmt::format("a {} limit of {}", hard ? "hard" : "soft",
                                             format_bytes(*snapshot.memlock_bytes)),
                                 "unlimited");
  if (!hard) finding.remedy = "ulimit -l hard";
  return finding;
}

}  // namespace ibguard::judge
