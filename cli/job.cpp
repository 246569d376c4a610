#include "command.hpp"
#include "flows/record/job_lookup.hpp"
#include "os/identity.hpp"
#include "output.hpp"
#include "render/job_history.hpp"

namespace ibguard::cli {
namespace {

class JobCommand : public Command {
 public:
  std::vector<Option> options() override {
    return {{"id", "The job, such as 1234 or 1234_5", &id_, "ID"}};
  }

  Result<int> run() override {
    if (!id_) return fail("say which job: ibguard job ID");
    const Deadline deadline = Deadline::in(30s);
    const std::uint32_t job = IBGUARD_TRY(flows::resolve_job(*id_, deadline));
    JobHistory history = IBGUARD_TRY(flows::fetch_job_history(flows::load_site_on_any_host(), job,
                                                              flows::HistoryUse::full, deadline));
    if (!json) {
      fmt::print("{}", render::job_history(history, render::colour_of_stdout()));
      return 0;
    }
    Json newest = history.runs.back();
    newest["user"] = os::user_name(history.runs.back().uid);
    history.runs.pop_back();
    newest["earlier_runs"] = history.runs;
    newest["events"] = history.events;
    print_json(newest);
    return 0;
  }

 private:
  std::optional<std::string> id_;
};

const Registration<JobCommand> kJobCommand("job", "Show which fabric a job used");

}  // namespace
}  // namespace ibguard::cli
