#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/hostlist.hpp"
#include "base/time.hpp"
#include "flows/site.hpp"
#include "model/compute_port.hpp"
#include "model/finding.hpp"
#include "model/job.hpp"
#include "verbs/devices.hpp"

namespace ibguard::flows {

// Both checks return by the deadline, with retests, witnesses and severity overrides applied. A
// finding that fails with Fault::node means "drain Finding.node", which may be the partner.
struct PairCheck {
  std::vector<Finding> findings;
  std::string partner;  // empty if no pair was tested
};

// Tests this node's `ports` against the next node of the ring that can answer.
PairCheck check_ring_partner(const Site& site, const HostList& ring,
                             const std::vector<ComputePort>& ports,
                             std::shared_ptr<verbs::Devices> devices, CheckDepth depth,
                             Deadline deadline);

// Tests `a` against `b`, both through ibguardd, from any host.
PairCheck check_remote_pair(const Site& site, const std::string& a, const std::string& b,
                            CheckDepth depth, Deadline deadline);

}  // namespace ibguard::flows
