#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/mpi.hpp"

namespace ibguard::judge {

struct Assessment {
  Transport transport = Transport::unknown;
  std::vector<Finding> findings;  // the cause first
  Environment changes;            // the repair under which `transport` holds

  bool lacks_rdma() const { return transport == Transport::tcp || transport == Transport::none; }
};

// The outside world, as the decisions below ask it.
struct Probes {
  std::function<ProbeReport(const Environment& changes)> initialise;
  std::function<std::optional<std::string>()> verbs_fault;
};

// For an ordinary job: finds fault only where the settings leave no doubt.
Assessment assess_by_settings(const MpiSnapshot& snapshot);

// For a login node: what fails anywhere, and as notes what may keep the compute nodes from RDMA.
std::vector<Finding> findings_without_ports(const MpiSnapshot& snapshot);

// The probe decides, and the settings explain.
Assessment assess_by_probe(const MpiSnapshot& snapshot, const Probes& probes);

// For --require-ib: the same, after repairing what is ours to repair.
Assessment assess_with_repair(const MpiSnapshot& snapshot, const Probes& probes);

}  // namespace ibguard::judge
