#pragma once

#include <optional>
#include <vector>

#include "judge/node/expectation.hpp"
#include "model/finding.hpp"

// The single checks that judge_node joins.
namespace ibguard::judge {

// Of the node.
std::vector<Finding> check_presence(const NodeCase& node);
std::optional<Finding> check_like_nodes(const NodeCase& node);

// Of a port that is not usable.
std::optional<Finding> check_state(const NodeCase& node, const PortCase& entry);

// Of a port that is.
std::optional<Finding> check_link_layer(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_rate(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_membership(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_ipoib(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_flaps(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_errors(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_saturation(const NodeCase& node, const PortCase& entry);

// Of that port's adapter.
std::optional<Finding> check_pcie(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_firmware(const NodeCase& node, const PortCase& entry);
std::optional<Finding> check_verbs(const NodeCase& node, const PortCase& entry);

inline Finding at_most(Severity severity, Finding finding) {
  finding.severity = std::min(finding.severity, severity);
  return finding;
}

// The usable ports of the same model, link layer and role, the port itself among them.
std::vector<const PortSnapshot*> siblings_of(const NodeCase& node, const PortSnapshot& port);

}  // namespace ibguard::judge
