#include <cstdlib>

#include "judge/mpi/name_list.hpp"
#include "judge/mpi/prediction.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

// NCCL_IB_HCA: an optional ^, an optional = for whole names, then NAME[:PORT] separated by commas.
bool hca_list_allows(const Setting* setting, const std::string& device, std::optional<int> port) {
  NameList list(setting);
  if (list.names.empty()) return true;
  const bool exact = list.names.front().starts_with('=');
  if (exact) list.names.front().erase(0, 1);
  const bool named = std::ranges::any_of(list.names, [&](const std::string& entry) {
    const auto parts = split(entry, ":");
    if (parts.empty() || !(exact ? device == parts[0] : device.starts_with(parts[0]))) return false;
    return parts.size() == 1 || !port || parse_number<int>(parts[1]).value_or(*port) == *port;
  });
  return named != list.excludes;
}

// As NCCL reads a number: "true" is 0.
bool is_nonzero(const Setting* setting) {
  return setting != nullptr && std::strtoll(setting->value.c_str(), nullptr, 0) != 0;
}

Prediction judge_gids(const MpiSnapshot& snapshot, const std::vector<ComputePort>& ports) {
  Prediction prediction{Transport::unknown, Route::nccl};
  const Setting* index = snapshot.find("NCCL_IB_GID_INDEX");
  for (const ComputePort& port : ports) {
    const auto gid = snapshot.nccl_gids.find(port.name);
    if (!index || port.fabric != RdmaFabric::roce || gid == snapshot.nccl_gids.end()) continue;
    const bool empty = gid->second.find_first_not_of("0:") == std::string::npos;
    if (!empty && !gid->second.starts_with("fe80:")) continue;
    Obstacle obstacle = blame(findings::kMpiGidUnusable, *index, {{"NCCL_IB_GID_INDEX", "-1"}});
    obstacle.finding.found += fmt::format(", {} on {}", empty ? "empty" : "link-local", port.name);
    if (empty) return {Transport::none, Route::nccl, {obstacle}};
    obstacle.finding.severity = Severity::note;
    prediction.obstacles = {{obstacle.finding}};
  }
  return prediction;
}

}  // namespace

Prediction predict_nccl(const MpiSnapshot& snapshot) {
  if (snapshot.nccl == NcclUse::none || !snapshot.doubts.empty()) return {};
  const Setting* net = snapshot.find("NCCL_NET");
  if (net != nullptr && equals_ignoring_case(net->value, "Socket")) {
    const Environment repair = {{"NCCL_NET", "IB"}};
    return {Transport::tcp, Route::nccl, {blame(findings::kMpiRdmaExcluded, *net, repair)}};
  }
  // A vendor's plugin comes first, and need not heed the settings below.
  if (snapshot.nccl_plugin || (net != nullptr && !equals_ignoring_case(net->value, "IB")))
    return {};

  const Transport fallback = net != nullptr ? Transport::none : Transport::tcp;
  if (const Setting* disabled = snapshot.find("NCCL_IB_DISABLE"); is_nonzero(disabled)) {
    const Environment repair = {{"NCCL_IB_DISABLE", "0"}};
    return {fallback, Route::nccl, {blame(findings::kMpiRdmaExcluded, *disabled, repair)}};
  }
  const Setting* hca = snapshot.find("NCCL_IB_HCA");
  std::vector<ComputePort> chosen;
  std::vector<std::string> names;
  for (const ComputePort& port : snapshot.ports) {
    if (hca_list_allows(hca, port.device, port.number)) chosen.push_back(port);
    names.push_back(port.name);
  }
  if (!chosen.empty() || hca == nullptr) return judge_gids(snapshot, chosen);
  for (const std::string& adapter : snapshot.other_adapters) {
    if (hca_list_allows(hca, adapter, std::nullopt)) return {};
  }
  Obstacle obstacle = blame(findings::kMpiDeviceUnknown, *hca);
  obstacle.finding.expected = fmt::format("{}", fmt::join(names, " or "));
  return {fallback, Route::nccl, {obstacle}};
}

}  // namespace ibguard::judge
