#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "model/config.hpp"

namespace ibguard::slurm {

// A job's newest run in accounting.
struct AccountedJob {
  std::string name;  // "12", "12_3" or "12+1": the only spelling that means this job alone
  bool ended = false;
  std::string text;  // in the field that was asked for
};
using AccountedJobs = std::map<std::uint32_t, AccountedJob>;

// `jobs` are spelled as sacct takes them. Those that slurmdbd has not heard of are left out.
Result<AccountedJobs> read_accounting(const std::vector<std::string>& jobs, AccountingField field,
                                      Deadline deadline);

// Parses `sacct -p`, with four columns that each end in `delimiter`.
AccountedJobs parse_accounting(std::string_view output, std::string_view delimiter);

// sacctmgr passes `text` on unescaped, so it must hold no quote or backslash.
Status write_accounting(const std::vector<std::string>& names, AccountingField field,
                        const std::string& text, Deadline deadline);

// Whether accounting makes this user an operator or an administrator.
bool is_accounting_admin(const std::string& user, Deadline deadline);

}  // namespace ibguard::slurm
