#include "model/catalogue.hpp"

#include "model/findings_guard.hpp"
#include "model/findings_mpi.hpp"
#include "model/findings_node.hpp"
#include "model/findings_pair.hpp"
#include "model/findings_wiring.hpp"

namespace ibguard {

std::vector<FindingGroup> finding_catalogue() {
  return {{"The node", findings::kNodeFindings},
          {"Pairs of nodes", findings::kPairFindings},
          {"A job's MPI", findings::kMpiFindings},
          {"The guard itself", findings::kGuardFindings},
          {"The installation", findings::kWiringFindings}};
}

const FindingKind* find_finding_kind(std::string_view code) {
  for (const FindingGroup& group : finding_catalogue()) {
    for (const FindingKind* kind : group.kinds) {
      if (kind->code == code) return kind;
    }
  }
  return nullptr;
}

}  // namespace ibguard
