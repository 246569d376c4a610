#include "flows/record/record_service.hpp"

#include "flows/record/account.hpp"
#include "flows/record/job_history.hpp"
#include "flows/record/messages.hpp"
#include "flows/record/report.hpp"
#include "flows/record/settle.hpp"
#include "flows/record/share_intake.hpp"
#include "os/file.hpp"
#include "os/identity.hpp"
#include "os/log.hpp"
#include "render/report.hpp"
#include "slurm/accounting.hpp"
#include "slurm/started_jobs.hpp"

namespace ibguard::flows {
namespace {

// Runs `chore` now and then after every pause. A failure that repeats is logged once.
auto repeat_chore(Duration pause, std::function<Status()> chore) {
  return std::make_unique<os::BackgroundTask>([pause, chore = std::move(chore),
                                               last_failure = std::string()]() mutable {
    const Status status = chore();
    if (!status && std::exchange(last_failure, status.error().message) != status.error().message) {
      log::warning("{}", last_failure);
    }
    return std::optional(pause);
  });
}

Result<std::set<std::uint32_t>> running_job_ids() {
  std::set<std::uint32_t> ids;
  for (const auto& job : IBGUARD_TRY(slurm::started_jobs("", Deadline::in(30s))))
    ids.insert(job.id);
  return ids;
}

Status prune(store::Database& database, Duration retention) {
  // A bounded share of a large backlog, with room for other writers in between.
  constexpr int kMostRounds = 100;
  for (int round = 0; round < kMostRounds; ++round) {
    if (!IBGUARD_TRY(store::prune_before(database, unix_now() - retention / 1s))) break;
    std::this_thread::sleep_for(20ms);
  }
  return {};
}

Status write_metrics(store::Database& database, const std::string& path) {
  const UnixTime now = unix_now();
  const Report report = IBGUARD_TRY(build_report(database, {now - 24h / 1s, now}));
  return os::replace_file(path, render::report_metrics(report));
}

bool is_admin(const wire::Request& request) {
  return request.privileged ||
         slurm::is_accounting_admin(os::user_name(request.uid), Deadline::in(5s));
}

Result<Json> answer_job(store::Database& database, const wire::Request& request) {
  const auto job = request.body.at("job").get<std::uint32_t>();
  const bool closing = request.body.value("closing", false);
  auto history = IBGUARD_TRY(
      read_job_history(database, job, closing ? HistoryUse::closing_line : HistoryUse::full));
  if (!history && !closing) history = history_of_silent_job(job);
  if (!history) {
    return fail(
        "no record of job {}: it has not started, its nodes have yet to report, or its "
        "record was pruned",
        job);
  }
  if (history->runs.back().uid != request.uid && !is_admin(request)) {
    return fail("job {} is another user's; only its owner and admins may see its record", job);
  }
  return Json(*history);
}

Result<Json> answer_report(store::Database& database, const wire::Request& request) {
  if (!is_admin(request))
    return fail("the report names other users' jobs, so only admins may see it");
  return Json(IBGUARD_TRY(build_report(database, {request.body.at("since").get<UnixTime>(),
                                                  request.body.at("until").get<UnixTime>()})));
}

}  // namespace

struct RecordService::Parts {
  store::Database database;
  store::Database for_reports;  // so that a long read holds up no write
  ShareIntake intake{database};
  std::vector<std::unique_ptr<os::BackgroundTask>> chores;
};

RecordService::RecordService(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
RecordService::~RecordService() = default;

Result<std::unique_ptr<RecordService>> RecordService::start(const Site& site,
                                                            const std::string& database_path) {
  std::unique_ptr<Parts> parts(new Parts{IBGUARD_TRY(store::Database::open(database_path)),
                                         IBGUARD_TRY(store::Database::open(database_path))});
  store::Database& database = parts->database;
  const Config::Records settings = site.config.records;

  // The pause is also what gathers verdicts into batches.
  parts->chores.push_back(repeat_chore(1s, [&database, settings] {
    return account_for_runs(database, settings.accounting_field, unix_now());
  }));
  parts->chores.push_back(repeat_chore(
      5s, [&database] { return settle_overdue_runs(database, unix_now(), running_job_ids); }));
  // A broken config may have asked for a longer retention than the default.
  if (!site.config_error) {
    parts->chores.push_back(
        repeat_chore(10min, [&database, settings] { return prune(database, settings.retention); }));
  }
  if (!settings.metrics_file.empty()) {
    parts->chores.push_back(repeat_chore(1min, [&reader = parts->for_reports, settings] {
      return write_metrics(reader, settings.metrics_file);
    }));
  }
  return std::unique_ptr<RecordService>(new RecordService(std::move(parts)));
}

void RecordService::add_routes(wire::Routes& routes) {
  Parts& parts = *parts_;
  routes[std::string(kShareMessage)] = {wire::Access::privileged,
                                        [&parts](wire::Request& request, wire::Respond respond) {
                                          auto share = json_as<Share>(request.body);
                                          if (share && share->node.empty())
                                            share = fail("a share must name its node");
                                          if (!share) return respond(tl::unexpected(share.error()));
                                          parts.intake.add(std::move(*share), std::move(respond));
                                        }};
  routes[std::string(kJobMessage)] = wire::answering(
      wire::Access::any_user,
      [&parts](wire::Request& request) { return answer_job(parts.database, request); });
  routes[std::string(kReportMessage)] = wire::answering(
      wire::Access::any_user,
      [&parts](wire::Request& request) { return answer_report(parts.for_reports, request); });
}

}  // namespace ibguard::flows
