// Slurm's Epilog. Any exit status but 0 would drain the node.
#include "flows/record/finish_run.hpp"
#include "flows/run_note.hpp"
#include "os/log.hpp"
#include "os/process.hpp"
#include "os/supervise.hpp"

namespace ibguard {
namespace {

// Past this, a share is better off in the spool than holding the node in COMPLETING.
constexpr Duration kLongestDelivery = 6s;

Status run_epilog(const os::SetTimeLimit& set_time_limit) {
  const auto job =
      parse_number<std::uint32_t>(os::environment_variable("SLURM_JOB_ID").value_or(""));
  if (!job) return fail("SLURM_JOB_ID is not set; only slurmd runs this program");
  const auto note = flows::read_run_note(*job);
  if (!note && note.error().errno_value == ENOENT) return {};
  if (!note) return tl::unexpected(note.error());

  const flows::Site site = flows::load_site();
  set_time_limit(site.config.deadline);
  return flows::finish_run(site, *note,
                           Deadline::in(site.config.deadline / 2).within(kLongestDelivery));
}

void log_if_failed(const Status& status) {
  if (!status) log::error("{}", status.error().message);
}

}  // namespace
}  // namespace ibguard

int main() {
  using namespace ibguard;
  log::start("ibguard-epilog");
  log_if_failed(os::run_supervised(Config().deadline, [](const os::SetTimeLimit& set_time_limit) {
    log_if_failed(run_epilog(set_time_limit));
  }));
  return 0;
}
