#pragma once

#include <set>
#include <string>

#include "base/time.hpp"

namespace ibguard::flows {

// Remembers for a day whose ibguardd let a call time out, as behind a firewall, so that later jobs
// wait only a moment for it. It is still tried, and forgotten once it answers.
class SilentPartners {
 public:
  explicit SilentPartners(std::string directory);

  Duration connect_timeout(const std::string& node) const;
  void remember(const std::string& node);
  void forget(const std::string& node);

 private:
  std::string directory_;
  std::set<std::string> silent_;
};

}  // namespace ibguard::flows
