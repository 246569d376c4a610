#include "judge/act/finding_kinds.hpp"

#include <algorithm>

#include "model/findings_node.hpp"
#include "model/findings_pair.hpp"

namespace ibguard::judge {

bool is_node_failure(const Finding& finding) {
  return finding.severity == Severity::fail && finding.fault == Fault::node;
}

bool is_of_pair(const Finding& finding) {
  return std::ranges::count(findings::kPairFindings, finding.code, &FindingKind::code) > 0;
}

bool is_slowness(const Finding& finding) { return finding.code == findings::kPairSlow.code; }
bool is_limit(const Finding& finding) { return finding.code == findings::kSlurmdMemlock.code; }

}  // namespace ibguard::judge
