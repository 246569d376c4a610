#include "flows/preflight/examine.hpp"

#include "flows/preflight/step_protocol.hpp"
#include "judge/mpi/launch.hpp"
#include "judge/mpi/repair.hpp"
#include "mpi/paths.hpp"
#include "mpi/probe.hpp"
#include "os/paths.hpp"

namespace ibguard::flows {
namespace {

// In a build tree all programs share one folder.
std::string probe_program() {
  const std::string beside =
      mpi::folder_of(mpi::real_path("/proc/self/exe")) + "/ibguard-mpi-probe";
  return mpi::exists(beside) ? beside : paths::helper_program("ibguard-mpi-probe");
}

std::string probe_key(const mpi::Sighting& sighting, const Environment& changes) {
  const MpiSnapshot snapshot = judge::repaired(sighting.snapshot, changes);
  std::string inputs = snapshot.library->path;
  for (const auto& [variable, setting] : snapshot.settings) {
    // Newer Slurm gives each step its own, and it chooses no transport.
    if (variable == "OMPI_MCA_orte_precondition_transports") continue;
    inputs += fmt::format("\n{}={}", variable, setting.value);
  }
  for (const char* variable : {"LD_LIBRARY_PATH", "LD_PRELOAD", "OPAL_PREFIX"}) {
    inputs += "\n" + mpi::value_of(sighting.environment, variable);
  }
  return fmt::format("{:x}", std::hash<std::string>{}(inputs));
}

// Why a user's own mpirun might run this program as so many lone ranks.
std::optional<Finding> note_on_mpirun(MpiSnapshot snapshot, const Environment& environment) {
  if (!snapshot.launch.mpirun.empty()) return std::nullopt;
  snapshot.launch = mpi::read_snapshot({"mpirun"}, environment, {}).snapshot.launch;
  auto finding = judge::check_launcher(snapshot);
  if (finding) finding->severity = Severity::note;
  return finding;
}

}  // namespace

std::string slurm_mpi_plugin(const Environment& environment) {
  if (environment.contains(kMpirunVariable)) return "";
  // slurmstepd removes the variable when it is "none".
  const std::string plugin = mpi::value_of(environment, "SLURM_MPI_TYPE");
  return plugin.empty() ? "none" : plugin;
}

judge::Probes probes_of(const mpi::Sighting& sighting, std::map<std::string, ProbeReport>& known,
                        Deadline deadline) {
  const auto prober = [&sighting] { return mpi::Prober(probe_program(), sighting.environment); };
  const auto initialise = [&sighting, &known, prober, deadline](const Environment& changes) {
    const auto [report, is_new] = known.try_emplace(probe_key(sighting, changes));
    if (is_new) report->second = prober().initialise(*sighting.snapshot.library, changes, deadline);
    return report->second;
  };
  return {initialise, [prober, deadline] { return prober().verbs_fault(deadline); }};
}

Examination examine(std::vector<std::string> command, const Environment& environment,
                    std::vector<ComputePort> ports, Deadline deadline) {
  if (command.empty()) command = {"mpirun"};
  mpi::Sighting sighting = mpi::read_snapshot(command, environment, std::move(ports));
  MpiSnapshot& snapshot = sighting.snapshot;
  snapshot = judge::repaired(std::move(snapshot), inherited_repair(environment));
  snapshot.launch.slurm_plugin = slurm_mpi_plugin(environment);
  snapshot.launch.tasks =
      parse_number<std::uint32_t>(mpi::value_of(environment, "SLURM_STEP_NUM_TASKS")).value_or(1);

  std::map<std::string, ProbeReport> reports;
  judge::Assessment assessment =
      judge::assess_by_probe(snapshot, probes_of(sighting, reports, deadline));
  if (snapshot.ports.empty()) assessment.findings = judge::findings_without_ports(snapshot);
  if (auto note = note_on_mpirun(snapshot, environment))
    assessment.findings.push_back(std::move(*note));
  return {std::move(snapshot), std::move(assessment)};
}

}  // namespace ibguard::flows
