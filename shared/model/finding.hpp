#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.hpp"
#include "base/json_fwd.hpp"

namespace ibguard {

// `unknown` is a check that could not be made; only `fail` ever moves a job or drains a node.
enum class Severity { note, unknown, warn, fail };
IBGUARD_ENUM_NAMES(Severity, "note", "unknown", "warn", "fail")

// Whose fault a finding is.
enum class Fault { node, fabric, site, user, ibguard };
IBGUARD_ENUM_NAMES(Fault, "node", "fabric", "site", "user", "ibguard")

// One row of the catalogue, from which docs/findings.md is made.
struct FindingKind {
  std::string_view code;
  Severity severity;
  Fault fault;
  std::string_view summary;  // follows the subject: "down"
  std::string_view meaning;
  std::string_view remedy;
};

struct Finding {
  std::string code;
  Severity severity = Severity::note;
  Fault fault = Fault::node;
  std::string node;     // where it was found; for a node's fault, the node to blame
  std::string peer;     // the other end of a path
  std::string subject;  // "mlx5_4", "mlx4_0:2", "memlock"
  std::string summary;
  std::string found;
  std::string expected;
  std::string remedy;

  bool operator==(const Finding&) const = default;
};
IBGUARD_DECLARE_JSON(Finding);

Finding make_finding(const FindingKind& kind, std::string subject, std::string found,
                     std::string expected = {});

// Of the path between `node` and `peer`, and of neither end.
bool is_of_path(const Finding& finding);

// "mlx5_4 down: Polling, expected ACTIVE"
std::string describe(const Finding& finding);

// "n1-n2 mlx5_4 ...": the same, after its node or the two ends of its path.
std::string locate_and_describe(const Finding& finding);

// In the order of Nagios's exit statuses.
enum class Verdict { pass, warn, fail, unknown };
IBGUARD_ENUM_NAMES(Verdict, "pass", "warn", "fail", "unknown")

Verdict verdict_of(std::span<const Finding> findings);
inline int exit_status(Verdict verdict) { return static_cast<int>(verdict); }

}  // namespace ibguard
