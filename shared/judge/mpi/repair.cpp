#include "judge/mpi/repair.hpp"

#include "judge/mpi/name_list.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

constexpr const char* kPmlVariable = "OMPI_MCA_pml";
// Removing one obstacle can uncover another.
constexpr int kMaxRounds = 4;

bool is_ours_to_set(const MpiSnapshot& snapshot, const std::string& variable) {
  const auto setting = snapshot.settings.find(variable);
  return setting == snapshot.settings.end() || setting->second.origin == Origin::site_file ||
         setting->second.origin == Origin::repair;
}

std::vector<Obstacle> all_obstacles(const MpiSnapshot& snapshot) {
  std::vector<Obstacle> obstacles = predict_mpi(snapshot).obstacles;
  const Prediction nccl = predict_nccl(snapshot);
  if (snapshot.nccl == NcclUse::linked && nccl.transport != Transport::unknown) {
    obstacles.insert(obstacles.end(), nccl.obstacles.begin(), nccl.obstacles.end());
  }
  return obstacles;
}

Environment changes_against_tcp(const MpiSnapshot& snapshot, Library library) {
  Environment changes;
  const auto forbid_tcp_in = [&](const std::string& variable) {
    const Setting* setting = snapshot.find(variable);
    const NameList list(setting != nullptr && setting->value != "all" ? setting : nullptr);
    if (list.allows("tcp")) changes[variable] = list.without("tcp");
  };
  const Prediction prediction = predict_mpi(snapshot);
  if (prediction.transport == Transport::rdma && prediction.route == Route::ucx) {
    forbid_tcp_in("UCX_TLS");
    const Setting* pml = snapshot.find(kPmlVariable);
    if (snapshot.library->family == MpiFamily::open_mpi && library == Library::known &&
        (pml == nullptr || pml->value != "ucx")) {
      changes[kPmlVariable] = "ucx";
    }
  } else if (prediction.transport == Transport::rdma && prediction.route == Route::btl) {
    forbid_tcp_in("OMPI_MCA_btl");
  }
  const bool has_ib_or_roce = std::ranges::any_of(
      snapshot.ports, [](const ComputePort& port) { return port.fabric != RdmaFabric::rdma; });
  if (snapshot.nccl == NcclUse::linked && !snapshot.nccl_plugin && has_ib_or_roce &&
      snapshot.find("NCCL_NET") == nullptr) {
    changes["NCCL_NET"] = "IB";
  }
  std::erase_if(changes,
                [&](const auto& change) { return !is_ours_to_set(snapshot, change.first); });
  return changes;
}

}  // namespace

MpiSnapshot repaired(MpiSnapshot snapshot, const Environment& changes) {
  for (const auto& [variable, value] : changes) {
    snapshot.settings[variable] = {variable, value, Origin::repair};
  }
  return snapshot;
}

RepairPlan plan_repair(const MpiSnapshot& snapshot, Library library) {
  RepairPlan plan;
  for (int round = 0; round < kMaxRounds; ++round) {
    for (Obstacle& obstacle : all_obstacles(repaired(snapshot, plan.changes))) {
      const auto is_ours = [&](const auto& change) {
        return is_ours_to_set(snapshot, change.first);
      };
      if (obstacle.repair.empty() || !std::ranges::all_of(obstacle.repair, is_ours)) {
        plan.blockers.push_back(std::move(obstacle.finding));
        continue;
      }
      for (const auto& [variable, value] : obstacle.repair) {
        // An empty value cancels the site's, and leaves the library free to choose.
        const bool only_cancel = variable == kPmlVariable && library == Library::presumed;
        plan.changes[variable] = only_cancel ? "" : value;
      }
    }
    if (!plan.blockers.empty()) return {{}, std::move(plan.blockers)};
  }
  const MpiSnapshot on_rdma = repaired(snapshot, plan.changes);
  const Environment strict = changes_against_tcp(on_rdma, library);
  // Under pml_ucx_tls=tcp, Open MPI drops a UCX that has no TCP.
  if (predict_mpi(repaired(on_rdma, strict)).transport == predict_mpi(on_rdma).transport) {
    for (const auto& [variable, value] : strict) plan.changes[variable] = value;
  }
  return plan;
}

Finding describe_repair(const MpiSnapshot& before, const Environment& changes) {
  std::vector<std::string> parts;
  for (const auto& [variable, value] : changes) {
    parts.push_back(fmt::format("{}={}", variable, value.empty() ? "''" : value));
    const Setting* was = before.find(variable);
    if (was != nullptr && was->origin != Origin::repair) {
      parts.back() += fmt::format(" (over {})", describe(*was));
    }
  }
  return make_finding(findings::kMpiRepaired, "--require-ib",
                      fmt::format("{}", fmt::join(parts, ", ")));
}

}  // namespace ibguard::judge
