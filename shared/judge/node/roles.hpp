#pragma once

#include <optional>
#include <vector>

#include "model/baseline.hpp"
#include "model/config.hpp"

namespace ibguard::judge {

// Gives a port its role: the site's word first, else what the node's hardware suggests.
class Roles {
 public:
  Roles(const NodeProfile& profile, const NodeSnapshot& snapshot,
        const std::optional<Baseline>& baseline);

  PortRole of(const PortSnapshot& port) const;
  PortRole of(const PortIdentity& port) const;

 private:
  std::optional<PortRole> stated_role(const PortIdentity& port) const;

  const NodeProfile& profile_;
  bool ethernet_is_compute_ = true;
};

void assign_roles(const NodeProfile& profile, const std::optional<Baseline>& baseline,
                  NodeSnapshot& snapshot);

// The ports that jobs may use.
std::vector<ComputePort> compute_ports(const NodeProfile& profile, const NodeSnapshot& snapshot);

bool expects_rdma(const NodeProfile& profile, const NodeSnapshot& snapshot,
                  const std::optional<Baseline>& baseline);

}  // namespace ibguard::judge
