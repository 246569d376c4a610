#include "flows/patrol/patrol.hpp"

#include <unistd.h>

#include "command.hpp"
#include "os/log.hpp"
#include "output.hpp"

namespace ibguard::cli {
namespace {

class PatrolCommand final : public Command {
 public:
  Result<int> run() override {
    if (::geteuid() != 0) return fail("only root can patrol; try `ibguard check`");
    log::start("ibguard-patrol");
    const flows::Site site = flows::load_site();
    const flows::Patrol patrol = IBGUARD_TRY(flows::patrol(site));
    if (json) {
      return report_as_json(patrol.findings, {{"node", site.node},
                                              {"skipped", patrol.skipped},
                                              {"partner", patrol.partner},
                                              {"returned", patrol.returned}});
    }
    if (!patrol.skipped.empty()) {
      fmt::print("{} is left alone: {}.\n", site.node, patrol.skipped);
      return 0;
    }
    return report_as_text(
        patrol.findings,
        fmt::format("Checked {}{}{}.{}\n", site.node, patrol.partner.empty() ? "" : " against ",
                    patrol.partner, patrol.returned ? " It is back in service." : ""));
  }
};

const Registration<PatrolCommand> kPatrol(
    "patrol", "Check this node between jobs, so that it leaves service or returns");

}  // namespace
}  // namespace ibguard::cli
