#pragma once

#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "flows/check/node_check.hpp"

namespace ibguard::cli {

// What `check`, `accept` and `learn` share.
struct NodeOptions {
  std::optional<std::string> config;
  std::optional<std::string> state;
  std::optional<std::string> sysroot;
  std::optional<std::string> node;

  std::vector<Option> options();
  Result<flows::Site> site() const;  // fails on a broken config
  flows::NodeCheckOptions for_check(const flows::Site& site) const;
};

int report_node(const flows::Site& site, const flows::NodeCheck& check, bool json);

}  // namespace ibguard::cli
