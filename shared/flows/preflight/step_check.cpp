#include "flows/preflight/step_check.hpp"

#include "base/json.hpp"
#include "flows/preflight/examine.hpp"
#include "judge/act/requirement.hpp"
#include "judge/mpi/launch.hpp"
#include "judge/mpi/repair.hpp"
#include "mpi/command_line.hpp"
#include "mpi/paths.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kMaxScriptBytes = 4 << 20;

// The prolog has judged the job's own options; an inner srun may ask for more.
std::optional<Finding> check_own_requirement(const StepRequest& request, const Config& config) {
  const JobOptions& of_job = request.job.options;
  if (of_job.require_ib && request.options.min_rate_gbps <= of_job.min_rate_gbps)
    return std::nullopt;
  if (request.job.unchecked) return std::nullopt;
  auto finding = judge::check_requirement(request.job.ports, request.options, config);
  if (finding) finding->subject = "the node";
  return finding;
}

// mpirun's ranks on this node will start inside the batch step, where no hook sees them. So this
// is the only place from which a repair reaches them, and the steps judge its outcome.
StepCheck prepare_batch_step(const StepRequest& request) {
  StepCheck check{.unset = undo_inherited_repair(request.environment)};
  const auto script = os::read_file(request.command.front(), kMaxScriptBytes);
  const auto mpirun = mpi::mpirun_in_script(script.value_or(""));
  if (!mpirun || request.job.ports.empty()) return check;
  Environment environment = request.environment;
  for (const std::string& name : check.unset) environment.erase(name);
  const MpiSnapshot snapshot =
      mpi::read_snapshot({*mpirun}, environment, request.job.ports).snapshot;
  const Transport transport = judge::predict_mpi(snapshot).transport;
  if (transport != Transport::unknown) {
    check.assessment.changes = judge::plan_repair(snapshot, judge::Library::presumed).changes;
  }
  return check;
}

class TaskStep {
 public:
  explicit TaskStep(const StepRequest& request)
      : request_(request), under_mpirun_(mpi::is_mpirun_daemon(request.command.front())) {
    std::vector<std::string> command = request.command;
    if (under_mpirun_) {
      inherited_ = inherited_repair(request.environment);
      const std::string mpirun = mpi::value_of(request.environment, kMpirunVariable);
      command = parse_json_as<std::vector<std::string>>(mpirun).value_or(command);
    }
    Environment environment = request.environment;
    for (const std::string& name : undo_inherited_repair(environment)) environment.erase(name);
    sighting_ = mpi::read_snapshot(command, environment, request.job.ports);
    unrepaired_ = sighting_.snapshot;

    // What mpirun's command line sets still wins.
    std::erase_if(inherited_, [this](const auto& change) {
      return sighting_.environment.contains(change.first);
    });
    sighting_.environment.insert(inherited_.begin(), inherited_.end());
    sighting_.snapshot = judge::repaired(unrepaired_, inherited_);
    if (!under_mpirun_) {
      sighting_.snapshot.launch.slurm_plugin = slurm_mpi_plugin(environment);
      sighting_.snapshot.launch.tasks = request.tasks;
    }
  }

  StepCheck check(Deadline deadline) const {
    const MpiSnapshot& snapshot = sighting_.snapshot;
    StepCheck check{snapshot.program, snapshot.library ? snapshot.library->name : ""};
    if (!under_mpirun_) check.unset = undo_inherited_repair(request_.environment);
    if (!crosses_nodes() || snapshot.ports.empty()) {
      if (auto finding = judge::check_launcher(snapshot))
        check.assessment = {Transport::none, {*finding}};
    } else if (request_.options.require_ib && request_.job.mode == Mode::enforce) {
      enforce(check, deadline);
    } else {
      check.assessment = judge::assess_by_settings(snapshot);
      check.repairable = check.assessment.transport == Transport::tcp && !under_mpirun_ &&
                         !judge::plan_repair(snapshot, judge::Library::known).changes.empty();
    }
    const bool seen = snapshot.library || snapshot.nccl == NcclUse::linked;
    check.stop = request_.options.require_ib && seen && check.assessment.lacks_rdma();
    return check;
  }

 private:
  // mpirun starts its daemons only on the job's other nodes.
  bool crosses_nodes() const { return under_mpirun_ || request_.nodes > 1; }

  bool reaches_every_rank() const {
    if (!under_mpirun_) return sighting_.snapshot.launch.mpirun.empty();
    return inherited_.empty() && request_.nodes == request_.job.node_count;
  }

  void enforce(StepCheck& check, Deadline deadline) const {
    auto reports = request_.journal.probes;
    const judge::Probes probes = probes_of(sighting_, reports, deadline);
    const auto assess = reaches_every_rank() ? judge::assess_with_repair : judge::assess_by_probe;
    check.assessment = assess(sighting_.snapshot, probes);
    const Environment& changes = inherited_.empty() ? check.assessment.changes : inherited_;
    if (!changes.empty()) check.repair = judge::describe_repair(unrepaired_, changes);
    std::erase_if(reports, [this](const auto& report) {
      return request_.journal.probes.contains(report.first);
    });
    check.new_probes = std::move(reports);
  }

  const StepRequest& request_;
  bool under_mpirun_;
  Environment inherited_;
  mpi::Sighting sighting_;
  MpiSnapshot unrepaired_;
};

}  // namespace

StepCheck check_step(const StepRequest& request, const Config& config, Deadline deadline) {
  if (request.command.empty()) return {};
  if (request.batch) return prepare_batch_step(request);
  if (auto unmet = check_own_requirement(request, config)) {
    return {.program = printable(mpi::base_name(request.command.front()), 80),
            .assessment = {Transport::none, {std::move(*unmet)}},
            .stop = true};
  }
  return TaskStep(request).check(deadline);
}

}  // namespace ibguard::flows
