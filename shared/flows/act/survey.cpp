#include "flows/act/survey.hpp"

#include <algorithm>

#include "flows/daemon_calls.hpp"
#include "judge/act/action_table.hpp"
#include "judge/act/drain_cap.hpp"
#include "os/threads.hpp"
#include "store/baselines.hpp"

namespace ibguard::flows {
namespace {

constexpr size_t kSampleSize = 16;
constexpr Duration kSurveyTimeout = 2s;
// Long enough for all prologs of one large job to share one round of questions.
constexpr Duration kAnswerLifetime = 1s;

// Spread over the whole cluster, so that one bad rack does not look like most of it.
std::vector<std::string> sample_like(const Site& site, const LikeNodes& like,
                                     const std::string& node) {
  std::vector<std::string> all = site.slurm.nodes.expand();
  std::erase_if(all, [&](const std::string& other) { return !like.may_be_alike(node, other); });
  std::vector<std::string> sample;
  const size_t size = std::min(kSampleSize, all.size());
  for (size_t i = 0; i < size; ++i) sample.push_back(all[i * all.size() / size]);
  std::erase(sample, node);
  return sample;
}

}  // namespace

Result<NodeSurvey> survey_node(const Site& site, const std::string& node, Deadline deadline) {
  return ask_node(site, node, "node.survey", {}, deadline).and_then(json_as<NodeSurvey>);
}

LikeNodes::LikeNodes(const Site& site, store::Database& database)
    : classes_(store::adapter_classes(database).value_or(decltype(classes_){})) {
  std::erase_if(classes_,
                [&](const auto& entry) { return !site.slurm.nodes.contains(entry.first); });
}

bool LikeNodes::may_be_alike(const std::string& a, const std::string& b) const {
  const auto of_a = classes_.find(a);
  const auto of_b = classes_.find(b);
  return of_a == classes_.end() || of_b == classes_.end() || of_a->second == of_b->second;
}

size_t LikeNodes::count(const std::string& node) const {
  const auto own = classes_.find(node);
  if (own == classes_.end()) return 1;
  return std::ranges::count_if(classes_,
                               [&](const auto& entry) { return entry.second == own->second; });
}

std::vector<NodeSurvey> FaultSurvey::ask(const Site& site, const std::vector<std::string>& nodes,
                                         Deadline deadline) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(answers_, [](const auto& entry) { return entry.second.fresh_until.passed(); });
  std::vector<std::string> unasked = nodes;
  std::erase_if(unasked, [this](const std::string& node) { return answers_.contains(node); });
  auto replies = os::map_in_parallel(unasked, [&](const std::string& node) {
    return survey_node(site, node, deadline.within(kSurveyTimeout));
  });
  for (size_t i = 0; i < unasked.size(); ++i) {
    answers_.emplace(unasked[i], Answer{Deadline::in(kAnswerLifetime), std::move(replies[i])});
  }

  std::vector<NodeSurvey> surveys;
  for (const std::string& node : nodes) {
    const auto& survey = answers_.at(node).survey;
    if (survey && survey->expects_rdma && verdict_of(survey->findings) != Verdict::unknown) {
      surveys.push_back(*survey);
    }
  }
  return surveys;
}

void FaultSurvey::reassign_shared_faults(const Site& site, const std::string& node,
                                         std::vector<Finding>& findings, Deadline deadline) {
  // Witnesses have already set a pair's failure apart from the fabric's.
  const auto is_own_fault = [&node](const Finding& finding) {
    return judge::is_node_failure(finding) && finding.node == node && !judge::is_of_pair(finding);
  };
  if (std::ranges::none_of(findings, is_own_fault)) return;

  const auto surveys = ask(site, sample_like(site, LikeNodes(site, database_), node), deadline);
  for (Finding& finding : findings) {
    if (!is_own_fault(finding)) continue;
    const auto has_it_too = [&finding](const NodeSurvey& survey) {
      return std::ranges::count(survey.findings, finding.code, &Finding::code) > 0;
    };
    if (judge::is_shared_fault(std::ranges::count_if(surveys, has_it_too), surveys.size())) {
      finding.fault = judge::is_limit(finding) ? Fault::site : Fault::fabric;
      finding.remedy = "Most like nodes share this, so look for a common cause. " + finding.remedy;
    }
  }
}

}  // namespace ibguard::flows
