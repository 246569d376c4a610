#include "mpi/snapshot.hpp"

#include <sys/resource.h>

#include <array>

#include "mpi/command_line.hpp"
#include "mpi/paths.hpp"
#include "mpi/settings.hpp"
#include "os/file.hpp"

namespace ibguard::mpi {
namespace {

constexpr std::string_view kAdapterFolder = "/sys/class/infiniband";

MpiFamily family_of_mpirun(const std::string& path) {
  const std::string folder = folder_of(path);
  const std::string name = base_name(path);
  if (name.ends_with(".hydra")) return MpiFamily::mpich;
  if (name == "orterun" || name.starts_with("prte") || name.ends_with(".openmpi"))
    return MpiFamily::open_mpi;
  const bool hydra = exists(folder + "/mpiexec.hydra");
  if (hydra == exists(folder + "/ompi_info")) return MpiFamily::other;
  return hydra ? MpiFamily::mpich : MpiFamily::open_mpi;
}

std::optional<std::string> library_of_mpirun(const Launch& launch, const Loader& loader) {
  if (launch.mpirun_family == MpiFamily::other) return std::nullopt;
  const std::string prefix = folder_of(folder_of(launch.mpirun));
  const std::vector folders = {prefix + "/lib", prefix + "/lib64", prefix + "/lib/release"};
  if (launch.mpirun_family == MpiFamily::open_mpi) return loader.find("libmpi.so.40", folders);
  const auto library = loader.find("libmpi.so.12", folders);
  return library ? library : loader.find("libmpich.so.12", folders);
}

// Python loads NCCL at run time, where we cannot see it.
bool is_python(const std::string& program) {
  if (base_name(program).starts_with("python")) return true;
  std::array<char, 256> start{};
  const auto file = os::open_file(program, O_RDONLY | O_NONBLOCK);
  if (!file || ::read(file->get(), start.data(), start.size() - 1) < 0) return false;
  const std::string_view text = start.data();
  return text.starts_with("#!") && text.find("python") < text.find('\n');
}

void find_nccl(const std::string& program, const Loader& loader, const Environment& environment,
               MpiSnapshot& snapshot) {
  const auto setting = environment.lower_bound("NCCL_");
  if (loader.loaded("libnccl.so")) {
    snapshot.nccl = NcclUse::linked;
  } else if (setting != environment.end() && setting->first.starts_with("NCCL_") &&
             is_python(program)) {
    snapshot.nccl = NcclUse::likely;
  } else {
    return;
  }
  const std::string plugin = value_of(environment, "NCCL_NET_PLUGIN");
  snapshot.nccl_plugin =
      plugin.empty() ? loader.find("libnccl-net.so").has_value() : plugin != "none";
}

std::set<std::string> names_in(const std::string& folder) {
  const auto names = os::list_directory(folder).value_or(std::vector<std::string>{});
  return {names.begin(), names.end()};
}

void read_host(MpiSnapshot& snapshot) {
  snapshot.netdevs = names_in("/sys/class/net");
  snapshot.other_adapters = names_in(std::string(kAdapterFolder));
  const Setting* setting = snapshot.find("NCCL_IB_GID_INDEX");
  const auto index = setting != nullptr ? parse_number<unsigned>(setting->value) : std::nullopt;
  for (const ComputePort& port : snapshot.ports) {
    snapshot.other_adapters.erase(port.device);
    if (!index) continue;
    const auto gid = os::read_file(
        fmt::format("{}/{}/ports/{}/gids/{}", kAdapterFolder, port.device, port.number, *index));
    snapshot.nccl_gids[port.name] = trim(gid.value_or(""));
  }
  // Root may lock memory past any limit.
  if (rlimit limit{}; ::geteuid() != 0 && ::getrlimit(RLIMIT_MEMLOCK, &limit) == 0) {
    if (limit.rlim_cur != RLIM_INFINITY) snapshot.memlock_bytes = limit.rlim_cur;
    if (limit.rlim_max != RLIM_INFINITY) snapshot.hard_memlock_bytes = limit.rlim_max;
  }
}

}  // namespace

Sighting read_snapshot(const std::vector<std::string>& command, const Environment& environment,
                       std::vector<ComputePort> ports) {
  const CommandLine line = parse_command(command, environment);
  Sighting sighting{{.doubts = line.doubts, .ports = std::move(ports)}, line.variables};
  MpiSnapshot& snapshot = sighting.snapshot;
  sighting.environment.insert(environment.begin(), environment.end());
  if (!command.empty()) {
    snapshot.program = printable(base_name(line.program.empty() ? command[0] : line.program), 80);
  }
  if (!line.mpirun.empty()) {
    snapshot.launch.mpirun = real_path(line.mpirun);
    snapshot.launch.mpirun_family = family_of_mpirun(snapshot.launch.mpirun);
  }

  Loader loader(sighting.environment);
  loader.load(real_path(line.program));
  auto library = loaded_mpi_library(loader);
  if (command.size() == 1 && !line.mpirun.empty()) {
    library = library_of_mpirun(snapshot.launch, loader);
    loader.load(library.value_or(""));
  }
  std::optional<Installation> installation;
  if (library) {
    installation = inspect_installation(*library, loader, sighting.environment);
    snapshot.library = installation->library;
    snapshot.ucx = installation->ucx;
  }
  find_nccl(line.program, loader, sighting.environment, snapshot);
  read_settings(installation, environment, line.variables, snapshot);
  read_host(snapshot);

  // The probe is another program, so it needs this one's RPATH by other means.
  for (const std::string& folder : loader.program_rpath() | std::views::reverse) {
    std::string& path = sighting.environment["LD_LIBRARY_PATH"];
    path.insert(0, path.empty() ? folder : folder + ":");
  }
  return sighting;
}

}  // namespace ibguard::mpi
