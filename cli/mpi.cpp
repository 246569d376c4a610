#include <unistd.h>

#include "command.hpp"
#include "flows/check/node_check.hpp"
#include "flows/preflight/examine.hpp"
#include "flows/preflight/step_protocol.hpp"
#include "flows/site.hpp"
#include "mpi/command_line.hpp"
#include "os/threads.hpp"
#include "output.hpp"
#include "render/table.hpp"

namespace ibguard::cli {
namespace {

Environment own_environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return flows::parse_environment(entries);
}

// A site's file holds dozens of settings for tuning, which have no say in the transport.
std::vector<Setting> transport_settings(const MpiSnapshot& snapshot) {
  std::vector<Setting> shown;
  for (const char* variable :
       {"OMPI_MCA_pml", "OMPI_MCA_btl", "OMPI_MCA_mtl", "OMPI_MCA_osc", "OMPI_MCA_pml_ucx_tls",
        "OMPI_MCA_pml_ucx_devices", "OMPI_MCA_btl_openib_allow_ib", "UCX_TLS", "UCX_NET_DEVICES",
        "UCX_IB_GID_INDEX", "FI_PROVIDER", "I_MPI_OFI_PROVIDER", "NCCL_NET", "NCCL_IB_DISABLE",
        "NCCL_IB_HCA", "NCCL_IB_GID_INDEX"}) {
    const auto found = snapshot.settings.find(variable);
    if (found != snapshot.settings.end()) shown.push_back(found->second);
  }
  return shown;
}

std::string examination_text(const flows::Examination& examination) {
  const MpiSnapshot& snapshot = examination.snapshot;
  std::vector<std::vector<std::string>> rows = {{"program", snapshot.program}};
  if (const auto& library = snapshot.library) {
    rows.push_back({"library", fmt::format("{} ({})", library->name, library->path)});
  }
  for (const Setting& setting : transport_settings(snapshot))
    rows.push_back({"setting", describe(setting)});
  rows.push_back({"transport", std::string(name_of(examination.assessment.transport))});
  return render::table(rows);
}

Json examination_json(const flows::Examination& examination) {
  const MpiSnapshot& snapshot = examination.snapshot;
  const auto& library = snapshot.library;
  return {{"transport", examination.assessment.transport},
          {"program", snapshot.program},
          {"library", library ? Json(library->name) : Json()},
          {"library_path", library ? Json(library->path) : Json()},
          {"settings", transport_settings(snapshot)}};
}

class MpiCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"program", "After --, the program or mpirun command; else the mpirun on PATH", &words_,
             "PROGRAM ARGS"}};
  }

  Result<int> run() override {
    const flows::Site site = flows::load_site();
    const Environment environment = own_environment();
    const std::string program = words_.empty() ? "mpirun" : words_.front();
    if (!mpi::find_executable(program, environment))
      return fail("cannot find the program {}", program);

    const Deadline deadline = Deadline::in(site.config.deadline);
    auto work = os::start_detached([site, environment, words = words_, deadline] {
      return flows::examine(words, environment, flows::read_compute_ports(site),
                            deadline.earlier_by(site.config.deadline / 10));
    });
    auto examination = os::await(work, deadline);
    if (!examination) return fail("reading the files of {} took too long", program);
    std::vector<Finding>& findings = examination->assessment.findings;
    override_severities(site.config, findings);
    return json ? report_as_json(findings, examination_json(*examination))
                : report_as_text(findings, examination_text(*examination));
  }

 private:
  std::vector<std::string> words_;
};

const Registration<MpiCommand> kMpi(
    "mpi", "Say which transport this environment's MPI would use, and why");

}  // namespace
}  // namespace ibguard::cli
