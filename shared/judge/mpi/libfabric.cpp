// We cannot list a libfabric's providers without running it, so its settings only rule RDMA out.
#include "judge/mpi/name_list.hpp"
#include "judge/mpi/prediction.hpp"
#include "judge/mpi/ucx.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

const Setting* provider_setting(const MpiSnapshot& snapshot) {
  const MpiFamily family = snapshot.library->family;
  const Setting* own = nullptr;
  if (family == MpiFamily::intel_mpi) own = snapshot.find("I_MPI_OFI_PROVIDER");
  if (family == MpiFamily::mpich) own = snapshot.find("MPIR_CVAR_OFI_USE_PROVIDER");
  return own != nullptr ? own : snapshot.find("FI_PROVIDER");
}

Transport transport_of_provider(const MpiSnapshot& snapshot, const std::string& layered) {
  const std::string name = to_lower(layered.substr(0, layered.find(';')));
  if (name == "tcp" || name == "sockets" || name == "udp" || name == "net") return Transport::tcp;
  if (name == "shm" || (name == "psm" && !has_driver(snapshot, "ib_qib")) ||
      ((name == "psm2" || name == "opx") && !has_driver(snapshot, "hfi1")) ||
      (name == "efa" && !has_driver(snapshot, "efa"))) {
    return Transport::none;
  }
  return Transport::unknown;
}

}  // namespace

Prediction predict_libfabric(const MpiSnapshot& snapshot) {
  const Setting* setting = provider_setting(snapshot);
  const NameList providers(setting);
  if (providers.excludes || providers.names.empty()) return {Transport::unknown, Route::libfabric};
  if (providers.names == std::vector<std::string>{"mlx"}) {
    UcxOffer offer = offer_of_ucx(snapshot);
    if (!offer.has_rdma()) return {offer.transport(), Route::libfabric, std::move(offer.obstacles)};
  }
  Transport best = Transport::none;
  for (const std::string& name : providers.names) {
    const Transport transport = transport_of_provider(snapshot, name);
    if (transport == Transport::unknown) return {Transport::unknown, Route::libfabric};
    best = std::min(best, transport);
  }
  const auto& kind =
      best == Transport::tcp ? findings::kMpiRdmaExcluded : findings::kMpiTransportUnusable;
  return {best, Route::libfabric, {blame(kind, *setting)}};
}

}  // namespace ibguard::judge
