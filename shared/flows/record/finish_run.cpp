#include "flows/record/finish_run.hpp"

#include <filesystem>

#include "flows/check/node_check.hpp"
#include "flows/record/job_usage.hpp"
#include "flows/record/messages.hpp"
#include "flows/run_note.hpp"
#include "flows/spool.hpp"
#include "judge/record/usage.hpp"
#include "os/threads.hpp"

namespace ibguard::flows {

Status finish_run(const Site& site, const RunNote& note, Deadline deadline) {
  Share share = make_share(note);
  share.last = true;
  std::error_code error;
  std::filesystem::remove_all(job_directory(note.run.job), error);
  IBGUARD_TRY(tell_controller(site, kShareMessage, share, deadline));
  if (error) return fail_errno(error.value(), "cannot remove {}", job_directory(note.run.job));
  return {};
}

}  // namespace ibguard::flows
