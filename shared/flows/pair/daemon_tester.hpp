#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "flows/site.hpp"
#include "model/pair_result.hpp"
#include "verbs/devices.hpp"

namespace ibguard::flows {

// Long enough for one lost SYN.
inline constexpr Duration kNodeConnectTimeout = 1300ms;

// Tests pairs whose ends are the nodes' ibguardd, or for this node its own ports if it gives them.
struct DaemonTester {
  struct OwnPorts {
    std::shared_ptr<verbs::Devices> devices;
    std::vector<ComputePort> ports;
  };

  const Site& site;
  Deadline deadline;
  std::optional<OwnPorts> own;

  PairResult test(const PairRequest& request, Duration connect_timeout = kNodeConnectTimeout) const;

  // Many at once, each at its own pace. `on_result` is called for one at a time.
  std::vector<PairResult> test_all(const std::vector<PairRequest>& requests,
                                   const std::function<void()>& on_result = {}) const;
};

}  // namespace ibguard::flows
