#include "probe_output.hpp"

#include <unistd.h>

#include "judge/pair/slowness.hpp"
#include "output.hpp"
#include "render/table.hpp"

namespace ibguard::cli {
namespace {

// A longer table shows only what did not pass.
constexpr size_t kMaxRows = 64;
constexpr Duration kBetweenProgressLines = 2s;

bool progress_is_on_terminal() { return ::isatty(STDERR_FILENO) != 0; }

Json tests_as_json(const judge::PairSurvey& survey) {
  Json tests = Json::array();
  for (const PairResult& pair : survey.tests) {
    for (const RailResult& rail : pair.rails) {
      Json& test = tests.emplace_back(rail.transfer);
      test["nodes"] = pair.request.nodes;
      test["ports"] = rail.ports;
      test["guessed"] = rail.guessed;
    }
  }
  return tests;
}

std::string tests_as_text(const judge::PairSurvey& survey) {
  size_t total = 0;
  size_t passed = 0;
  for (const PairResult& pair : survey.tests) total += pair.rails.size();

  std::vector<std::vector<std::string>> rows{{"FROM", "PORT", "TO", "PORT", "RESULT", ""}};
  for (const PairResult& pair : survey.tests) {
    for (const RailResult& rail : pair.rails) {
      passed += rail.passed() ? 1 : 0;
      if (rows.size() > kMaxRows || (total > kMaxRows && rail.passed())) continue;
      const Transfer& transfer = rail.transfer;
      rows.push_back({pair.request.nodes[0], rail.ports[0], pair.request.nodes[1], rail.ports[1],
                      std::string(name_of(transfer.outcome)),
                      transfer.speed ? judge::describe_speed(*transfer.speed) : transfer.detail});
    }
  }
  return fmt::format("{}{}: {} of {} tests passed\n", rows.size() > 1 ? render::table(rows) : "",
                     printable(HostList::compress(survey.nodes)), passed, total);
}

}  // namespace

void show_probe_progress(size_t done, size_t planned) {
  static Deadline next_line = Deadline::in(kBetweenProgressLines);
  if (progress_is_on_terminal()) {
    fmt::print(stderr, "\rtested {} of {} pairs so far", done, planned);
  } else if (next_line.passed()) {
    fmt::print(stderr, "tested {} of {} pairs so far\n", done, planned);
    next_line = Deadline::in(kBetweenProgressLines);
  }
}

int report_probe(const judge::PairSurvey& survey, bool json) {
  if (progress_is_on_terminal()) fmt::print(stderr, "\r\x1b[K");
  const std::string excluded = HostList::compress(judge::nodes_to_exclude(survey));
  if (json) {
    return report_as_json(survey.findings, {{"nodes", HostList::compress(survey.nodes)},
                                            {"tests", tests_as_json(survey)},
                                            {"exclude", excluded}});
  }
  const int status = report_as_text(survey.findings, tests_as_text(survey));
  if (!excluded.empty())
    fmt::print("To avoid these faults: --exclude={}\n", printable(excluded, excluded.size()));
  return status;
}

}  // namespace ibguard::cli
