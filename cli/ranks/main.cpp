// One rank of `srun ibguard probe`, which runs it as: ibguard-probe-ranks quick|deep text|json
#include <cstdio>
#include <cstdlib>

#include "../probe_output.hpp"
#include "pmix_group.hpp"

namespace ibguard::cli {
namespace {

// Only the first rank speaks, and only its exit status tells the verdict.
Result<int> run_rank(CheckDepth depth, bool json) {
  const flows::Site site = flows::load_site();
  const flows::RankGroup group = IBGUARD_TRY(join_pmix_group());
  const bool speaks = group.rank == 0;
  const auto survey = flows::probe_ranks(site, group, depth, [speaks](size_t done, size_t planned) {
    if (speaks) show_probe_progress(done, planned);
  });
  leave_pmix_group();
  if (!survey) return tl::unexpected(survey.error());
  if (speaks && site.config_error) return tl::unexpected(*site.config_error);
  return speaks ? report_probe(*survey, json) : 0;
}

}  // namespace
}  // namespace ibguard::cli

int main(int argc, char** argv) {
  using namespace ibguard;
  const auto depth = argc == 3 ? enum_from_name<CheckDepth>(argv[1]) : std::nullopt;
  const bool json = depth && std::string_view(argv[2]) == "json";
  const Result<int> status =
      depth ? cli::run_rank(*depth, json) : fail("this program is run by `ibguard probe`");
  if (!status) fmt::print(stderr, "ibguard: {}\n", printable(status.error().message));
  // Exit handlers could wait for a thread that is stuck in a driver.
  std::fflush(nullptr);
  std::_Exit(status.value_or(exit_status(Verdict::unknown)));
}
