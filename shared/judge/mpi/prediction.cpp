#include "judge/mpi/prediction.hpp"

#include <algorithm>

#include "judge/mpi/ucx.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

Prediction predict_mpich(const MpiSnapshot& snapshot) {
  const MpiLibrary& library = *snapshot.library;
  if (library.device == "ch4:ucx") {
    UcxOffer offer = offer_of_ucx(snapshot);
    return {offer.transport(), Route::ucx, std::move(offer.obstacles)};
  }
  if (library.device == "ch4:ofi") return predict_libfabric(snapshot);
  if (!library.device.starts_with("ch3:") || library.links_rdma_library) return {};
  const std::string found = fmt::format("device {} in {}", library.device, library.path);
  return {Transport::tcp,
          Route::unknown,
          {{make_finding(findings::kMpiBuiltWithoutRdma, library.name, found)}}};
}

Prediction predict_by_family(const MpiSnapshot& snapshot) {
  switch (snapshot.library->family) {
    case MpiFamily::open_mpi:
      return predict_open_mpi(snapshot);
    case MpiFamily::mpich:
      return predict_mpich(snapshot);
    case MpiFamily::intel_mpi:
      return predict_libfabric(snapshot);
    case MpiFamily::other:
      break;
  }
  return {};
}

}  // namespace

Obstacle blame(const FindingKind& kind, const Setting& setting, Environment repair) {
  Obstacle obstacle{make_finding(kind, setting.name, describe(setting))};
  obstacle.finding.fault = setting.is_users() ? Fault::user : Fault::site;
  if (setting.origin == Origin::environment) {
    obstacle.finding.remedy = "unset " + setting.name;
  } else if (setting.origin == Origin::command_line) {
    obstacle.finding.remedy = fmt::format("drop {} from the command", setting.name);
  } else if (setting.origin != Origin::site_file || repair.empty()) {
    obstacle.finding.remedy = fmt::format("remove the {} line", setting.name);
  } else {
    const auto& [variable, value] = *repair.begin();
    obstacle.finding.remedy = fmt::format("export {}={}", variable, value);
    obstacle.repair = std::move(repair);
  }
  return obstacle;
}

Prediction predict_mpi(const MpiSnapshot& snapshot) {
  if (!snapshot.library || !snapshot.doubts.empty()) return {};
  return predict_by_family(snapshot);
}

std::vector<Finding> findings_of(const std::vector<Obstacle>& obstacles) {
  std::vector<Finding> list;
  list.reserve(obstacles.size());
  for (const Obstacle& obstacle : obstacles) list.push_back(obstacle.finding);
  return list;
}

bool has_driver(const MpiSnapshot& snapshot, std::string_view driver) {
  return std::ranges::any_of(snapshot.ports,
                             [driver](const ComputePort& port) { return port.driver == driver; });
}

}  // namespace ibguard::judge
