#include "slurm/accounting.hpp"

#include <array>
#include <random>

#include "model/action.hpp"
#include "slurm/command.hpp"

namespace ibguard::slurm {

AccountedJobs parse_accounting(std::string_view output, std::string_view delimiter) {
  AccountedJobs jobs;
  std::array<std::string_view, 4> cells;
  for (size_t column = 0, end = 0; (end = output.find(delimiter)) != std::string_view::npos;
       output.remove_prefix(end + delimiter.size())) {
    cells.at(column) = output.substr(0, end);
    if (++column < cells.size()) continue;
    column = 0;
    if (const auto id = parse_number<std::uint32_t>(trim(cells[0]))) {
      jobs[*id] = {std::string(cells[1]), has_ended(cells[2]), std::string(cells[3])};
    }
  }
  return jobs;
}

Result<AccountedJobs> read_accounting(const std::vector<std::string>& jobs, AccountingField field,
                                      Deadline deadline) {
  // The field may hold any text, also a user's, so no fixed delimiter is safe.
  std::random_device random;
  const std::string delimiter = fmt::format("|{:08x}{:08x}|", random(), random());
  const std::string output =
      IBGUARD_TRY(run({"sacct", "--allusers", "--allocations", "--noheader", "--parsable",
                       "--delimiter=" + delimiter, fmt::format("--jobs={}", fmt::join(jobs, ",")),
                       fmt::format("--format=JobIDRaw,JobID,State,{}", name_of(field))},
                      deadline));
  return parse_accounting(output, delimiter);
}

Status write_accounting(const std::vector<std::string>& names, AccountingField field,
                        const std::string& text, Deadline deadline) {
  if (names.empty()) return {};
  IBGUARD_TRY(run({"sacctmgr", "--immediate", "modify", "job", "where",
                   fmt::format("jobid={}", fmt::join(names, ",")), "set",
                   fmt::format("{}={}", name_of(field), text)},
                  deadline));
  return {};
}

bool is_accounting_admin(const std::string& user, Deadline deadline) {
  const auto level = run({"sacctmgr", "--noheader", "--parsable2", "show", "user", "where",
                          "name=" + user, "format=AdminLevel"},
                         deadline);
  return level && (trim(*level) == "Operator" || trim(*level) == "Administrator");
}

}  // namespace ibguard::slurm
