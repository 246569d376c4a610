#include "slurm/started_jobs.hpp"

#include "base/text.hpp"
#include "slurm/command.hpp"

namespace ibguard::slurm {

Result<std::vector<StartedJob>> started_jobs(const std::string& job, Deadline deadline) {
  std::vector<std::string> argv = {"squeue", "--all", "--noheader", "--format=%A %i %U %S %D %N",
                                   "--states=CONFIGURING,RUNNING,SUSPENDED,STOPPED,COMPLETING"};
  if (!job.empty()) argv.push_back("--jobs=" + job);
  const std::string output = IBGUARD_TRY(run(std::move(argv), deadline));

  std::vector<StartedJob> jobs;
  for (const std::string_view line : split(output, "\n")) {
    auto words = split(line, " ");
    words.resize(6);
    const auto number = [&words](size_t at) {
      return parse_number<std::uint32_t>(words[at]).value_or(0);
    };
    jobs.push_back(
        {number(0), std::string(words[1]), number(2), number(3), number(4), std::string(words[5])});
  }
  return jobs;
}

}  // namespace ibguard::slurm
