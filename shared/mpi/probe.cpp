#include "mpi/probe.hpp"

#include <algorithm>
#include <array>

#include "mpi/scratch_folder.hpp"
#include "os/process.hpp"

namespace ibguard::mpi {
namespace {

constexpr std::string_view kProbeMark = "ibguard-probe ";

// With these the probe would join the step as one of its ranks.
bool ties_to_launcher(std::string_view name) {
  if (name.starts_with("PMIX_MCA_") || name.ends_with("_PREFIX")) return false;
  constexpr std::array kPrefixes = {"SLURM_",        "PMI_",           "PMIX_",
                                    "HYDI_",         "OMPI_COMM_",     "OMPI_MCA_ess",
                                    "OMPI_MCA_pmix", "OMPI_MCA_orte_", "I_MPI_PMI"};
  return std::ranges::any_of(kPrefixes,
                             [name](const char* start) { return name.starts_with(start); });
}

Result<os::Finished> run_probe(std::vector<std::string> argv, const Environment& environment,
                               Deadline deadline) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return os::run({std::move(argv), std::move(entries)}, deadline);
}

std::optional<std::string> reported(std::string_view output, std::string_view key) {
  const std::string start = fmt::format("\n{}{} ", kProbeMark, key);
  const size_t at = output.find(start);
  if (at == std::string_view::npos) return std::nullopt;
  output.remove_prefix(at + start.size());
  return printable(output.substr(0, output.find('\n')), 300);
}

// "#  resource 6  :  md 5  dev 4  flags -- rc_verbs/mlx5_0:1". Flag "a" is for connecting only.
std::optional<std::vector<std::string>> ucx_resources(std::string_view output) {
  std::vector<std::string> resources;
  for (const std::string_view line : split(output, "\n")) {
    const auto words = split(line, " ");
    if (words.size() > 4 && words[1] == "resource" && !words[words.size() - 2].starts_with('a')) {
      resources.emplace_back(words.back());
    }
  }
  return resources.empty() ? std::nullopt : std::optional(resources);
}

std::string first_line_with(std::string_view text, std::initializer_list<std::string_view> parts) {
  for (const std::string_view line : split(text, "\n")) {
    if (line.starts_with(kProbeMark)) continue;
    for (const std::string_view part : parts) {
      const size_t at = line.find(part);
      if (at != std::string_view::npos) return printable(trim(line.substr(at)), 300);
    }
  }
  return "";
}

}  // namespace

Prober::Prober(std::string program, Environment environment)
    : program_(std::move(program)), environment_(std::move(environment)) {
  std::erase_if(environment_, [](const auto& entry) { return ties_to_launcher(entry.first); });
  environment_["OMPI_MCA_ess_singleton_isolated"] = "1";
  environment_["OMPI_MCA_mca_base_component_show_load_errors"] = "1";
  environment_["UCX_HANDLE_ERRORS"] = "none";  // else a crash may wait for a debugger
}

ProbeReport Prober::initialise(const MpiLibrary& library, const Environment& changes,
                               Deadline deadline) const {
  const ScratchFolder scratch;
  Environment environment = scratch.variables();
  environment.insert(changes.begin(), changes.end());
  environment.insert(environment_.begin(), environment_.end());
  const auto finished = run_probe({program_, library.path}, environment, deadline);
  if (!finished) return {.detail = finished.error().message};

  const std::string& output = finished->output;
  ProbeReport report{.stale_plugin = first_line_with(finished->errors, {"unable to open mca_"}),
                     .holds_adapter = reported(output, "adapter").has_value(),
                     .pml = reported(output, "pml").value_or(""),
                     .openib = reported(output, "openib").has_value(),
                     .ucx_resources = ucx_resources(output)};
  if (reported(output, "initialised")) {
    report.end = ProbeEnd::initialised;
  } else if (finished->exit_status > 128 && finished->exit_status <= 128 + 31) {
    report.detail = fmt::format("the probe died of signal {}", finished->exit_status - 128);
  } else if (!reported(output, "loaded")) {
    report.detail = "the probe cannot load the library: " + printable(trim(finished->errors), 300);
  } else {
    report.end = ProbeEnd::refused;
    report.detail = fmt::format("MPI_Init ended with status {}", finished->exit_status);
    const std::string complaint =
        first_line_with(output + finished->errors, {"ERROR", "No components", "Fatal error"});
    if (!complaint.empty()) report.detail += ": " + complaint;
  }
  return report;
}

std::optional<std::string> Prober::verbs_fault(Deadline deadline) const {
  const auto finished = run_probe({program_}, environment_, deadline);
  auto fault = finished ? reported(finished->output, "fault") : std::nullopt;
  if (!fault) return std::nullopt;
  const std::string warning =
      first_line_with(finished->errors, {"couldn't", "Driver ", "no userspace"});
  return warning.empty() ? *fault : fmt::format("{} ({})", *fault, warning);
}

}  // namespace ibguard::mpi
