#include "slurm/nodes.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "slurm/command.hpp"

namespace ibguard::slurm {
namespace {

Result<std::vector<ClusterNode>> query_nodes(std::vector<std::string> filter, Deadline deadline) {
  filter.insert(filter.begin(), {"sinfo", "--noheader", "--Node", "--all",
                                 "--Format=NodeList:|,PartitionName:|,StateComplete:|,Reason:|"});
  return run(std::move(filter), deadline).map(parse_nodes);
}

// "idle+drain+reboot_requested"
void take_state(ClusterNode& node, std::string_view state) {
  const std::string lower = to_lower(state);
  const auto words = split(lower, "+*");
  const auto has = [&words](std::initializer_list<std::string_view> any) {
    return std::ranges::find_first_of(words, any) != words.end();
  };
  node.idle = has({"idle"}) && !has({"completing"});
  node.drained = has({"drain"});
  node.out_of_service = has({"drain", "down", "fail", "future"});
  node.in_transition = has({"down", "future", "maintenance", "maint", "reboot_requested",
                            "reboot_issued", "power_down", "powering_down", "powered_down"});
}

}  // namespace

std::vector<ClusterNode> parse_nodes(std::string_view sinfo_output) {
  std::map<std::string, ClusterNode> by_name;
  for (const std::string_view line : split(sinfo_output, "\n")) {
    const auto fields = split(line, "|");
    if (fields.size() < 4) continue;
    ClusterNode& node = by_name[std::string(fields[0])];
    node.name = fields[0];
    node.partitions.emplace(fields[1]);
    take_state(node, fields[2]);
    node.reason.assign(fields[3].begin(), fields.back().end());  // it may hold '|' itself
  }
  std::vector<ClusterNode> nodes;
  nodes.reserve(by_name.size());
  for (auto& [name, node] : by_name) nodes.push_back(std::move(node));
  return nodes;
}

Result<std::vector<ClusterNode>> list_nodes(Deadline deadline) { return query_nodes({}, deadline); }

Result<ClusterNode> find_node(const std::string& name, Deadline deadline) {
  auto nodes = IBGUARD_TRY(query_nodes({"--nodes=" + name}, deadline));
  if (nodes.size() != 1 || nodes[0].name != name) return fail("Slurm has no node {}", name);
  return std::move(nodes[0]);
}

Status drain(const std::string& node, const std::string& reason, Deadline deadline) {
  return scontrol({"update", "NodeName=" + node, "State=DRAIN", "Reason=" + reason}, deadline);
}

Status undrain(const std::string& node, Deadline deadline) {
  return scontrol({"update", "NodeName=" + node, "State=UNDRAIN"}, deadline);
}

}  // namespace ibguard::slurm
