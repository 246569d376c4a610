#include "model_fabric.hpp"

#include "base/text.hpp"

namespace ibguard::test {

ModelFabric::ModelFabric(int size, int rail_count)
    : nodes(*HostList::parse(fmt::format("n[0-{}]", size - 1))), rails(rail_count) {}

void ModelFabric::cut(std::function<bool(int, int, int)> is_cut, Outcome how) {
  shape = [earlier = shape, is_cut = std::move(is_cut), how](int a, int b, int rail, Effort effort,
                                                             RailResult& result) {
    earlier(a, b, rail, effort, result);
    if (is_cut(a, b, rail) || is_cut(b, a, rail)) result.transfer = {how, "lost"};
  };
}

TestPairs ModelFabric::tester() {
  return [this](const std::vector<PairRequest>& requests) {
    batches.push_back(requests);
    std::vector<PairResult> results;
    for (const PairRequest& request : requests) {
      PairResult& pair = results.emplace_back(PairResult{request});
      const int a = number_of(request.nodes[0]);
      const int b = number_of(request.nodes[1]);
      if (silent.contains(a)) pair.ends[0] = {Absence::silent, "timed out"};
      if (silent.contains(b)) pair.ends[1] = {Absence::silent, "timed out"};
      for (int rail = 0; rail < rails && !silent.contains(a) && !silent.contains(b); ++rail) {
        const std::string port = "r" + std::to_string(rail);
        RailResult result{.ports = {port, port}, .transfer = {Outcome::passed}, .link_gbps = 400};
        if (request.effort == Effort::deep) result.transfer.speed = {370, 3};
        shape(a, b, rail, request.effort, result);
        pair.rails.push_back(std::move(result));
      }
    }
    return results;
  };
}

std::vector<Finding> ModelFabric::check(int node, const HostList& job, Effort effort) {
  const std::string name = "n" + std::to_string(node);
  const TestPairs test = tester();
  std::vector<PairResult> attempts;
  for (const std::string& partner : judge::ring_partners(job, name)) {
    attempts.push_back(test({{{name, partner}, effort}}).front());
    if (attempts.back().conclusive()) break;
  }
  return judge::investigate(attempts, {job, nodes}, test);
}

int number_of(const std::string& node) { return *parse_number<int>(node.substr(1)); }

std::vector<std::string> in_brief(const std::vector<Finding>& findings) {
  std::vector<std::string> lines;
  lines.reserve(findings.size());
  for (const Finding& finding : findings) {
    lines.push_back(fmt::format("{} {} {}{}{}", finding.code, finding.node, finding.peer,
                                finding.peer.empty() ? "" : " ", finding.subject));
  }
  return lines;
}

}  // namespace ibguard::test
