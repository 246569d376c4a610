#include "judge/node/node.hpp"

#include <algorithm>
#include <set>

#include "base/units.hpp"
#include "judge/node/checks.hpp"
#include "judge/node/roles.hpp"
#include "model/findings_node.hpp"

namespace ibguard::judge {
namespace {

using PortCheck = std::optional<Finding> (*)(const NodeCase&, const PortCase&);

std::vector<Finding> judge_port(const NodeCase& node, const PortCase& entry, bool with_adapter) {
  std::vector<Finding> found;
  // A port that was compute until its link layer changed still matters as much.
  const bool matters = entry.port.role != PortRole::other ||
                       (entry.required && entry.baseline != nullptr && entry.baseline->compute &&
                        entry.baseline->id.link_layer != entry.port.id.link_layer);
  const auto run = [&](std::initializer_list<PortCheck> checks) {
    for (const PortCheck check : checks) {
      if (const auto finding = check(node, entry)) {
        found.push_back(matters ? *finding : at_most(Severity::warn, *finding));
      }
    }
  };
  if (!entry.port.usable()) {
    run({check_state});
    return found;
  }
  run({check_link_layer, check_rate, check_membership, check_ipoib, check_flaps, check_errors,
       check_saturation});
  if (with_adapter && matters) run({check_verbs, check_pcie, check_firmware});
  return found;
}

std::optional<Finding> check_memlock(const NodeCase& node) {
  const auto& limit = node.snapshot.slurmd_memlock;
  if (!limit || *limit >= node.limits.min_memlock ||
      !expects_rdma(node.profile, node.snapshot, node.memory.baseline)) {
    return std::nullopt;
  }
  return make_finding(findings::kSlurmdMemlock, "memlock", format_bytes(*limit) + " in slurmd",
                      format_bytes(node.limits.min_memlock) + " or more");
}

}  // namespace

std::vector<Finding> judge_node(const NodeSnapshot& snapshot, const NodeProfile& profile,
                                const Config::Check& limits, const NodeMemory& memory) {
  const NodeCase node = make_case(snapshot, profile, limits, memory);
  std::vector<Finding> found = check_presence(node);
  std::set<std::string> judged_adapters;
  for (const PortCase& entry : node.ports) {
    const bool with_adapter = entry.port.usable() && entry.port.role != PortRole::other &&
                              judged_adapters.insert(entry.port.id.device).second;
    std::ranges::move(judge_port(node, entry, with_adapter), std::back_inserter(found));
  }
  for (const auto& finding : {check_memlock(node), check_like_nodes(node)}) {
    if (finding) found.push_back(*finding);
  }
  return found;
}

void sort_node_findings(std::vector<Finding>& found) {
  std::ranges::stable_sort(found, {}, [](const Finding& finding) {
    const auto& kinds = findings::kNodeFindings;
    const auto rank = std::ranges::find(kinds, finding.code, &FindingKind::code) - kinds.begin();
    return std::tuple(-static_cast<int>(finding.severity), finding.fault != Fault::node, rank);
  });
}

}  // namespace ibguard::judge
