#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "flows/site.hpp"
#include "model/action.hpp"
#include "store/database.hpp"

namespace ibguard::flows {

Result<NodeSurvey> survey_node(const Site& site, const std::string& node, Deadline deadline);

// Which nodes have like adapters, by their baselines.
class LikeNodes {
 public:
  LikeNodes(const Site& site, store::Database& database);

  // A node without a baseline may be like any other.
  bool may_be_alike(const std::string& a, const std::string& b) const;

  // How many nodes are known to be like this one, itself included.
  size_t count(const std::string& node) const;

 private:
  std::map<std::string, std::string> classes_;
};

// Asks a sample of like nodes whether they have a node's faults too. Without asking, the first
// nodes to report a site-wide fault would each look alone in it.
class FaultSurvey {
 public:
  explicit FaultSurvey(store::Database& database) : database_(database) {}

  // Puts those of `node`'s own failures that most like nodes share down to fabric or site.
  void reassign_shared_faults(const Site& site, const std::string& node,
                              std::vector<Finding>& findings, Deadline deadline);

 private:
  struct Answer {
    Deadline fresh_until;
    Result<NodeSurvey> survey;
  };
  std::vector<NodeSurvey> ask(const Site& site, const std::vector<std::string>& nodes,
                              Deadline deadline);

  store::Database& database_;
  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
};

}  // namespace ibguard::flows
