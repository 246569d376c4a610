#include "preflight.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <thread>

#include "base/json.hpp"
#include "flows/preflight/step_protocol.hpp"
#include "options.hpp"
#include "os/process_lock.hpp"

namespace ibguard::spank {
namespace {

// ibguard-step keeps the site's deadline itself; this is for when it cannot even start.
constexpr Duration kBackstop = 2min;
constexpr int kRefusedStatus = 78;  // EX_CONFIG

bool in_container = false;
os::Fd shared_answer;  // the first of the step's tasks on this node fills it for the others
std::optional<flows::JournalFile> journal;

bool wants_preflight(spank_t spank, const RunNote& job) {
  if (job.node_count < 2 || step_id(spank) == SLURM_INTERACTIVE_STEP) return false;
  return !is_batch_step(spank) || (step_options(spank).require_ib && job.mode == Mode::enforce);
}

const RunNote* guarded_job(spank_t spank) {
  return is_extern_step(spank) ? nullptr : run_note(spank);
}

// After the last hook Slurm sets the submitter's limit, which it reads from this variable.
void raise_memlock(spank_t spank) {
  rlimit limit{};
  if (::getrlimit(RLIMIT_MEMLOCK, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  if (::setrlimit(RLIMIT_MEMLOCK, &limit) == 0) spank_unsetenv(spank, "SLURM_RLIMIT_MEMLOCK");
}

flows::StepAnswer ask_step_program(spank_t spank, const RunNote& job) {
  const flows::StepRequest request{.job = job,
                                   .options = step_options(spank),
                                   .step = step_id(spank),
                                   .batch = is_batch_step(spank),
                                   .nodes = item<std::uint32_t>(spank, S_JOB_NNODES),
                                   .tasks = item<std::uint32_t>(spank, S_JOB_TOTAL_TASK_COUNT),
                                   .first_node = item<std::uint32_t>(spank, S_JOB_NODEID) == 0,
                                   .command = step_command(spank),
                                   .environment = flows::parse_environment(step_environment(spank)),
                                   .journal = journal ? journal->read() : flows::Journal{}};
  if (in_container) {
    flows::StepAnswer answer = flows::answer_unchecked(request, "it runs in a container");
    answer.unset = flows::undo_inherited_repair(request.environment);
    return answer;
  }
  const auto answer = run_step_program({"preflight"}, dump_json(request), Deadline::in(kBackstop))
                          .and_then(parse_json_as<flows::StepAnswer>);
  return answer ? *answer : flows::answer_unchecked(request, answer.error().message);
}

// Records the news, and gives the messages that this node has not given before.
void publish(const flows::StepAnswer& answer) {
  const auto& keys = answer.news.said;
  const auto fresh = journal ? journal->add(answer.news).value_or(keys) : keys;
  for (const auto& [key, lines] : answer.messages) {
    if (keys.contains(key) && !fresh.contains(key)) continue;
    for (const std::string& line : lines) tell_user(line);
  }
}

// Under PMIx the other ranks would wait for this one for ever.
void end_step(const flows::StepAnswer& answer) {
  const LaunchedStep& step = launched_step();
  if (step.nodes < 2) return;
  // The node that gives the reason must get to do so.
  if (answer.messages.empty()) std::this_thread::sleep_for(3s);
  cancel_step(step.job, step.step);
}

Result<flows::StepAnswer> answer_of_step(spank_t spank, const RunNote& job) {
  const auto lock = IBGUARD_TRY(os::ProcessLock::take(shared_answer));
  std::string text(std::max<off_t>(::lseek(shared_answer.get(), 0, SEEK_END), 0), '\0');
  if (::pread(shared_answer.get(), text.data(), text.size(), 0) > 0) {
    return parse_json_as<flows::StepAnswer>(text);
  }
  flows::StepAnswer answer = ask_step_program(spank, job);
  IBGUARD_TRY(os::write_all(shared_answer.get(), dump_json(answer)));
  publish(answer);
  if (answer.stop) end_step(answer);
  return answer;
}

}  // namespace

void look_for_container(spank_t spank) {
  for (char** entry = item<char**>(spank, S_JOB_ENV); entry && *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string_view name = text.substr(0, text.find('='));
    in_container = in_container || name == "SLURM_CONTAINER" ||
                   name.ends_with("_OPTION_pyxis_container_image") ||
                   name.ends_with("_OPTION_pyxis_container_name");
  }
}

Status prepare_preflight(spank_t spank) {
  const RunNote* job = guarded_job(spank);
  if (job == nullptr || !wants_preflight(spank, *job)) return {};
  shared_answer = os::Fd(::memfd_create("ibguard-answer", MFD_CLOEXEC));
  if (!shared_answer) return fail_errno(errno, "cannot share the pre-flight's answer");
  return {};
}

Status open_journal(spank_t spank) {
  const RunNote* job = guarded_job(spank);
  if (job == nullptr || (job->notices.empty() && !shared_answer)) return {};
  journal = IBGUARD_TRY(flows::JournalFile::open(flows::JournalFile::path_of(job->run.job)));
  return {};
}

Status preflight_task(spank_t spank) {
  const RunNote* job = guarded_job(spank);
  if (job == nullptr) {
    if (step_options(spank).require_ib && item<std::uint32_t>(spank, S_TASK_GLOBAL_ID) == 0) {
      tell_user("--require-ib is unchecked: ibguard does not guard this node");
    }
    return {};
  }
  if (!job->notices.empty() && item<int>(spank, S_TASK_ID) == 0) {
    publish({.messages = {{"prolog", job->notices}}, .news = {.said = {"prolog"}}});
  }
  if (job->mode == Mode::enforce && !job->ports.empty()) raise_memlock(spank);
  if (!shared_answer) return {};

  const flows::StepAnswer answer = IBGUARD_TRY(answer_of_step(spank, *job));
  // Unlike returning an error, this works in an optional plugin and drains nothing.
  if (answer.stop) ::_exit(kRefusedStatus);
  for (const std::string& name : answer.unset) spank_unsetenv(spank, name.c_str());
  for (const auto& [name, value] : answer.set) spank_setenv(spank, name.c_str(), value.c_str(), 1);
  return {};
}

}  // namespace ibguard::spank
