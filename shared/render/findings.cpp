#include "render/findings.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/process.hpp"

namespace ibguard::render {

Colour colour_of_stdout() {
  const bool unwanted = !os::environment_variable("NO_COLOR").value_or("").empty();
  return ::isatty(STDOUT_FILENO) != 0 && !unwanted ? Colour::on : Colour::off;
}

std::string verdict_label(Verdict verdict, Colour colour) {
  constexpr std::array kLabels = {"PASS", "WARN", "FAIL", "UNKNOWN"};
  constexpr std::array kAnsiColours = {32, 33, 31, 35};
  const auto index = static_cast<size_t>(verdict);
  if (colour == Colour::off) return kLabels.at(index);
  return fmt::format("\x1b[1;{}m{}\x1b[0m", kAnsiColours.at(index), kLabels.at(index));
}

std::string findings(std::span<const Finding> list, Colour colour) {
  std::vector<Finding> sorted(list.begin(), list.end());
  std::ranges::stable_sort(sorted, std::greater{}, &Finding::severity);

  std::string text;
  const auto add_line = [&text](std::string_view label, std::string_view value) {
    if (!value.empty()) text += fmt::format("  {:<9} {}\n", label, printable(value));
  };
  for (const Finding& finding : sorted) {
    const std::string place = finding.node + (finding.peer.empty() ? "" : "-" + finding.peer);
    const std::string headline = fmt::format("{} {} {}", place, finding.subject, finding.summary);
    text += fmt::format("{} {} [{}]\n",
                        finding.severity == Severity::note
                            ? "NOTE"
                            : verdict_label(verdict_of({&finding, 1}), colour),
                        printable(fmt::format("{}", fmt::join(split(headline, " "), " "))),
                        printable(finding.code));
    add_line("found:", finding.found);
    add_line("expected:", finding.expected);
    add_line("remedy:", finding.remedy);
  }
  return text;
}

}  // namespace ibguard::render
