#include "output.hpp"

#include "render/findings.hpp"

namespace ibguard::cli {

void print_json(const Json& json) { fmt::print("{}\n", dump_json(json, 2)); }

int report_as_json(std::span<const Finding> findings, Json details) {
  const Verdict verdict = verdict_of(findings);
  details["verdict"] = verdict;
  details["findings"] = std::vector(findings.begin(), findings.end());
  print_json(details);
  return exit_status(verdict);
}

int report_as_text(std::span<const Finding> findings, std::string_view details) {
  const render::Colour colour = render::colour_of_stdout();
  const Verdict verdict = verdict_of(findings);
  if (!details.empty()) fmt::print("{}\n", details);
  if (!findings.empty()) fmt::print("{}\n", render::findings(findings, colour));
  fmt::print("{}\n", render::verdict_label(verdict, colour));
  return exit_status(verdict);
}

}  // namespace ibguard::cli
