#include "model/catalogue.hpp"

#include "model/findings_guard.hpp"
#if __has_include("model/findings_node.hpp")
#include "model/findings_node.hpp"
#endif
#if __has_include("model/findings_pair.hpp")
#include "model/findings_pair.hpp"
#endif
#if __has_include("model/findings_mpi.hpp")
#include "model/findings_mpi.hpp"
#endif

namespace ibguard {

std::vector<FindingGroup> finding_catalogue() {
  return {
#if __has_include("model/findings_node.hpp")
    {"The node", findings::kNodeFindings},
#endif
#if __has_include("model/findings_pair.hpp")
        {"Pairs of nodes", findings::kPairFindings},
#endif
#if __has_include("model/findings_mpi.hpp")
        {"A job's MPI", findings::kMpiFindings},
#endif
    {
      "The guard itself", findings::kGuardFindings
    }
  };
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
