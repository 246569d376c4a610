#include "flows/record/account.hpp"

#include <set>

#include "judge/record/accounting_text.hpp"
#include "os/log.hpp"
#include "slurm/accounting.hpp"
#include "store/records.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kAccountingTimeout = 60s;
constexpr UnixTime kGiveUpSeconds = 30 * 24 * 3600;
constexpr UnixTime kLongestRetrySeconds = 300;

using RetryLater = std::set<store::RunKey>;

RetryLater write_verdicts(const std::vector<store::RunRow>& runs, AccountingField field,
                          Status& status) {
  RetryLater retry;
  std::vector<std::string> ids;
  ids.reserve(runs.size());
  for (const store::RunRow& run : runs) ids.push_back(std::to_string(run.run.job));
  const auto jobs = slurm::read_accounting(ids, field, Deadline::in(kAccountingTimeout));
  if (!jobs) status = tl::unexpected(jobs.error());

  struct Write {
    std::vector<std::string> names;
    std::vector<store::RunKey> runs;
  };
  std::map<std::string, Write> by_text;
  for (const store::RunRow& run : runs) {
    // Slurm's own record of the job's end may still be on its way, and would replace our text.
    if (!jobs || !jobs->contains(run.run.job) || !jobs->at(run.run.job).ended) {
      retry.insert(run.key);
      continue;
    }
    const slurm::AccountedJob& job = jobs->at(run.run.job);
    const auto text = judge::accounting_text(job.text, run.fabric);
    if (!text) {
      log::info("job {}: {} holds another tool's text, and is left alone", job.name,
                name_of(field));
    } else if (*text != job.text) {
      by_text[*text].names.push_back(job.name);
      by_text[*text].runs.push_back(run.key);
    }
  }
  for (const auto& [text, write] : by_text) {
    Status written =
        slurm::write_accounting(write.names, field, text, Deadline::in(kAccountingTimeout));
    if (written) continue;
    status = std::move(written);
    retry.insert(write.runs.begin(), write.runs.end());
  }
  return retry;
}

}  // namespace

Status account_for_runs(store::Database& database, AccountingField field, UnixTime now) {
  const auto due = IBGUARD_TRY(store::runs_to_account(database, now));
  if (due.empty()) return {};

  // sacctmgr changes only a job's newest run.
  std::vector<store::RunRow> wanted = due;
  std::erase_if(wanted, [field, now](const store::RunRow& run) {
    return field == AccountingField::none || run.rerun || now - run.ended > kGiveUpSeconds;
  });
  Status status;
  const RetryLater retry = wanted.empty() ? RetryLater() : write_verdicts(wanted, field, status);

  const Status stored = database.transaction([&]() -> Status {
    for (const store::RunRow& run : due) {
      const UnixTime pause = std::clamp<UnixTime>((now - run.ended) / 8, 1, kLongestRetrySeconds);
      IBGUARD_TRY(store::set_accounting_time(
          database, run, retry.contains(run.key) ? std::optional(now + pause) : std::nullopt));
    }
    return {};
  });
  IBGUARD_TRY(stored);
  return status;
}

}  // namespace ibguard::flows
