#include "model/finding.hpp"

#include <algorithm>

#include "base/json.hpp"

namespace ibguard {

IBGUARD_DEFINE_JSON(Finding, code, severity, fault, node, peer, subject, summary, found, expected,
                    remedy);

Finding make_finding(const FindingKind& kind, std::string subject, std::string found,
                     std::string expected) {
  return {.code = std::string(kind.code),
          .severity = kind.severity,
          .fault = kind.fault,
          .subject = std::move(subject),
          .summary = std::string(kind.summary),
          .found = std::move(found),
          .expected = std::move(expected),
          .remedy = std::string(kind.remedy)};
}

bool is_of_path(const Finding& finding) {
  return finding.fault != Fault::node && !finding.peer.empty();
}

std::string describe(const Finding& finding) {
  std::string text = finding.subject + (finding.subject.empty() ? "" : " ") + finding.summary;
  if (!finding.found.empty()) text += ": " + finding.found;
  if (!finding.expected.empty()) text += ", expected " + finding.expected;
  return printable(text);
}

std::string locate_and_describe(const Finding& finding) {
  return finding.node + (is_of_path(finding) ? "-" + finding.peer : "") + " " + describe(finding);
}

Verdict verdict_of(std::span<const Finding> findings) {
  Severity worst = Severity::note;
  for (const Finding& finding : findings) worst = std::max(worst, finding.severity);
  switch (worst) {
    case Severity::fail:
      return Verdict::fail;
    case Severity::warn:
      return Verdict::warn;
    case Severity::unknown:
      return Verdict::unknown;
    case Severity::note:
      break;
  }
  return Verdict::pass;
}

}  // namespace ibguard
