#include "flows/preflight/step_answer.hpp"

#include "base/json.hpp"
#include "flows/preflight/claims.hpp"
#include "model/findings_mpi.hpp"
#include "os/threads.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kMaxCausesTold = 2;
constexpr Duration kClaimTimeout = 1500ms;

// The cause, where it is set, and the fix.
std::vector<std::string> fault_lines(const StepCheck& check, const std::vector<Finding>& causes) {
  const std::string who =
      check.library.empty() ? check.program : fmt::format("{} ({})", check.program, check.library);
  const char* outlook =
      check.assessment.transport == Transport::tcp ? "will use TCP" : "will not work";
  const Finding& first = causes.front();
  std::vector<std::string> found;
  std::vector<std::string> fixes;
  for (const Finding& cause : causes) {
    found.push_back(cause.found + (cause.expected.empty() ? "" : ", expected " + cause.expected));
    fixes.push_back(cause.remedy);
  }
  return {
      fmt::format("{} {} on {}: {} {}", who, check.stop ? "is stopped by --require-ib" : outlook,
                  first.node, first.subject, first.summary),
      fmt::format("found: {}", fmt::join(found, "; ")),
      fmt::format("fix: {}{}", fmt::join(fixes, "; "),
                  check.repairable ? ", or submit with --require-ib" : "")};
}

void tell_fault(const StepRequest& request, const StepCheck& check, const Claim& claim,
                StepAnswer& answer) {
  std::vector<Finding> causes = check.assessment.findings;
  // A site silences a warning by making it a note.
  if (!check.stop)
    std::erase_if(causes, [](const Finding& cause) { return cause.severity < Severity::warn; });
  if (causes.empty()) return;
  causes.resize(std::min(causes.size(), kMaxCausesTold));

  const std::string key = check.stop ? fmt::format("stop {}", request.step)
                                     : fmt::format("{} {}", causes[0].code, causes[0].subject);
  if (request.journal.said.contains(key)) return;
  if (!check.stop) answer.news.said.insert(key);
  const RunId& run = request.job.run;
  const auto ours = claim(fmt::format("{} {} {}", run.job, run.restarts, key));
  if (ours.value_or(check.stop || request.first_node))
    answer.messages[key] = fault_lines(check, causes);
}

void tell_repair(const StepRequest& request, const Finding& repair, StepAnswer& answer) {
  if (!request.first_node) return;
  const std::string key = message_key(repair);
  answer.messages[key] = {"--require-ib set " + repair.found};
  answer.news.said.insert(key);
}

}  // namespace

StepAnswer answer_for(const StepRequest& request, StepCheck check, const Config& config,
                      const Claim& claim) {
  std::vector<Finding>& found = check.assessment.findings;
  if (check.repair && !check.stop) found.push_back(*check.repair);
  override_severities(config, found);
  for (Finding& finding : found) finding.node = request.job.node;

  StepAnswer answer{.news = {.probes = std::move(check.new_probes)}};
  if (!request.batch) answer.news.notes = {{check.program, check.library, found}};
  if (request.job.mode != Mode::enforce) return answer;

  answer.stop = check.stop;
  answer.unset = std::move(check.unset);
  answer.set = check.assessment.changes;
  if (!answer.set.empty()) answer.set[kRepairVariable] = dump_json(check.assessment.changes);
  if (check.assessment.lacks_rdma()) tell_fault(request, check, claim, answer);
  if (check.repair && !check.stop) tell_repair(request, *check.repair, answer);
  if (!found.empty() && found.front().code == findings::kMpiUnchecked.code) {
    mention_unchecked(request, found.front(), answer);
  }
  return answer;
}

StepAnswer run_preflight(const StepRequest& request, const Site& site) {
  if (site.config_error) return answer_unchecked(request, site.config_error->message);
  const Duration allowed = site.config.deadline;
  const Deadline deadline = Deadline::in(allowed);
  // A home directory on a dead file server blocks in open().
  auto work = os::start_detached(
      [request, config = site.config, probing = deadline.earlier_by(allowed / 5)] {
        return check_step(request, config, probing);
      });
  auto check = os::await(work, deadline.earlier_by(allowed / 10));
  if (!check) return answer_unchecked(request, "reading its files took too long");
  return answer_for(request, std::move(*check), site.config, [&](const std::string& key) {
    return claim_message(site, key, deadline.within(kClaimTimeout));
  });
}

}  // namespace ibguard::flows
