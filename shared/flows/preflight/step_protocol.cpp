#include "flows/preflight/step_protocol.hpp"

#include "base/json.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::flows {

IBGUARD_DEFINE_JSON(StepRequest, job, options, step, batch, nodes, tasks, first_node, command,
                    environment, journal);
IBGUARD_DEFINE_JSON(StepAnswer, set, unset, messages, stop, news);

Environment parse_environment(const std::vector<std::string>& entries) {
  Environment environment;
  for (const std::string& entry : entries) {
    const size_t equals = entry.find('=');
    if (equals != std::string::npos)
      environment.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  return environment;
}

Environment inherited_repair(const Environment& environment) {
  const auto mark = environment.find(kRepairVariable);
  if (mark == environment.end()) return {};
  Environment repair = parse_json_as<Environment>(mark->second).value_or(Environment{});
  std::erase_if(repair, [&environment](const auto& change) {
    const auto now = environment.find(change.first);
    return now == environment.end() || now->second != change.second;
  });
  return repair;
}

std::vector<std::string> undo_inherited_repair(const Environment& environment) {
  std::vector<std::string> names;
  for (const auto& change : inherited_repair(environment)) names.push_back(change.first);
  if (environment.contains(kRepairVariable)) names.emplace_back(kRepairVariable);
  return names;
}

std::string message_key(const Finding& finding) {
  return fmt::format("{} {:x}", finding.code, std::hash<std::string>{}(finding.found));
}

void mention_unchecked(const StepRequest& request, const Finding& finding, StepAnswer& answer) {
  if (!request.options.require_ib || request.job.mode != Mode::enforce || !request.first_node)
    return;
  const std::string key = message_key(finding);
  answer.messages[key] = {describe(finding) + "; its traffic will tell whether it used RDMA"};
  answer.news.said.insert(key);
}

StepAnswer answer_unchecked(const StepRequest& request, const std::string& why) {
  const std::string path = request.command.empty() ? "" : request.command.front();
  const std::string program = printable(path.substr(path.rfind('/') + 1), 80);
  Finding finding = make_finding(findings::kMpiUnchecked, program, printable(why, 400));
  finding.node = request.job.node;
  StepAnswer answer;
  if (request.batch) return answer;  // its steps will say so
  answer.news.notes = {{program, "", {finding}}};
  mention_unchecked(request, finding, answer);
  return answer;
}

}  // namespace ibguard::flows
