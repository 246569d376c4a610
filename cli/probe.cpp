#include "flows/pair/probe.hpp"

#include <unistd.h>

#include "command.hpp"
#include "os/paths.hpp"
#include "os/process.hpp"
#include "probe_output.hpp"

namespace ibguard::cli {
namespace {

constexpr size_t kMaxProbedHosts = 65'536;

class ProbeCommand final : public Command {
 public:
  std::vector<Option> options() override {
    return {{"hosts", "Nodes to test through their ibguardd; leave out under srun or mpirun",
             &hosts_, "HOSTLIST"},
            {"--deep", "Also measure latency and bandwidth", &deep_}};
  }

  Result<int> run() override { return hosts_.empty() ? become_rank() : probe_through_daemons(); }

 private:
  Result<int> probe_through_daemons() const {
    const HostList nodes = IBGUARD_TRY(HostList::parse(fmt::format("{}", fmt::join(hosts_, ","))));
    if (nodes.empty()) return fail("the host list is empty");
    if (nodes.size() > kMaxProbedHosts) return fail("more than {} hosts", kMaxProbedHosts);

    const flows::Site site = flows::load_site();
    if (site.config_error) return tl::unexpected(*site.config_error);
    if (!site.trust().privileged(::geteuid())) {
      return fail("only root or SlurmUser may probe a host list; use `srun ibguard probe`");
    }
    const CheckDepth depth = deep_ ? CheckDepth::deep : CheckDepth::quick;
    return report_probe(flows::probe_hosts(site, nodes, depth, show_probe_progress), json);
  }

  // A program of its own, so that no other command pays for loading PMIx.
  Result<int> become_rank() const {
    if (!os::environment_variable("PMIX_NAMESPACE")) {
      return fail("give a host list, or run this under `srun --mpi=pmix` or mpirun");
    }
    const std::string program = paths::helper_program("ibguard-probe-ranks");
    ::execl(program.c_str(), program.c_str(), deep_ ? "deep" : "quick", json ? "json" : "text",
            nullptr);
    return fail_errno(errno, "cannot run {}", program);
  }

  std::vector<std::string> hosts_;
  bool deep_ = false;
};

const Registration<ProbeCommand> kProbeRegistration(
    "probe", "Test pairs of nodes over RDMA, and name the bad end");

}  // namespace
}  // namespace ibguard::cli
