// Open MPI takes the PML with the highest priority: ucx, cm over an MTL, or ob1 over the BTLs.
#include <fnmatch.h>

#include "judge/mpi/name_list.hpp"
#include "judge/mpi/prediction.hpp"
#include "judge/mpi/ucx.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

using Version = std::vector<int>;
const Environment kForceUcx = {{"OMPI_MCA_pml", "ucx"}};

class OpenMpiChoice {
 public:
  explicit OpenMpiChoice(const MpiSnapshot& snapshot)
      : snapshot_(snapshot), library_(*snapshot.library), offer_(offer_of_ucx(snapshot)) {}

  Prediction predict() const {
    if (library_.components.empty()) return {};
    if (auto invalid = invalid_list()) return {Transport::none, Route::unknown, {*invalid}};
    Prediction prediction = winner();
    if (prediction.transport != Transport::rdma) prediction.obstacles = obstacles();
    for (const char* priority : {"pml_ucx_priority", "pml_ob1_priority"}) {
      if (snapshot_.find_mca(priority) != nullptr) prediction.transport = Transport::unknown;
    }
    return prediction;
  }

 private:
  enum class UcxRank { withdrawn, below_ob1, first };

  NameList list(std::string_view framework) const {
    return NameList(snapshot_.find_mca(framework));
  }

  bool installed(std::string_view framework, std::string_view name) const {
    // In releases 3 and 4 this component only says that it is gone.
    if (name == "sm" && library_.version >= Version{3} && library_.version < Version{5})
      return false;
    const bool alias = name == "vader" && library_.version >= Version{5};
    return library_.components.contains(fmt::format("{}_{}", framework, alias ? "sm" : name));
  }

  bool enabled(std::string_view framework, std::string_view name) const {
    return installed(framework, name) && list(framework).allows(name);
  }

  std::optional<Obstacle> invalid_list() const {
    for (const std::string_view framework : {"pml", "btl"}) {
      const NameList chosen = list(framework);
      for (const std::string& name : chosen.names) {
        const bool late_negation = name.find('^') != std::string::npos;
        if (!late_negation && (chosen.excludes || installed(framework, name))) continue;
        Environment repair = {{"OMPI_MCA_btl", "^openib,uct,ofi"}};
        if (framework == "pml") repair = {{"OMPI_MCA_pml", ""}};
        Obstacle obstacle =
            blame(findings::kMpiSettingInvalid, *snapshot_.find_mca(framework), std::move(repair));
        obstacle.finding.found += late_negation ? ", where only the first character may be ^"
                                                : fmt::format(", but there is no {} '{}'",
                                                              framework, printable(name, 40));
        return obstacle;
      }
    }
    return std::nullopt;
  }

  bool passes_transport_gate() const {
    const Setting* gate = snapshot_.find_mca("pml_ucx_tls");
    if (gate == nullptr) return offer_.has_rdma();
    if (gate->value == "any") return true;
    const NameList wanted(gate);
    const auto is_wanted = [&wanted](const std::string& name) { return wanted.allows(name); };
    return (offer_.tcp && is_wanted("tcp")) ||
           (offer_.has_rdma() && std::ranges::any_of(offer_.transports, is_wanted));
  }

  bool passes_device_gate() const {
    const Setting* gate = snapshot_.find_mca("pml_ucx_devices");
    if (gate != nullptr && gate->value == "any") return true;
    for (const auto pattern :
         split(gate != nullptr ? std::string_view(gate->value) : "mlx*", ",")) {
      for (const ComputePort& port : offer_.ports) {
        if (::fnmatch(std::string(pattern).c_str(), port.driver.c_str(), 0) == 0) {
          return offer_.has_rdma();
        }
      }
    }
    return false;
  }

  UcxRank ucx_rank() const {
    const Version& version = library_.version;
    if (version < Version{4, 0, 6} || version == Version{4, 1, 0}) return UcxRank::first;
    if (!passes_transport_gate()) return UcxRank::withdrawn;
    return passes_device_gate() ? UcxRank::first : UcxRank::below_ob1;
  }

  bool has_infiniband() const {
    return std::ranges::count(snapshot_.ports, RdmaFabric::infiniband, &ComputePort::fabric) > 0;
  }

  bool openib_allows_infiniband() const {
    if (library_.version < Version{4}) return true;
    const Setting* allowed = snapshot_.find_mca("btl_openib_allow_ib");
    return allowed != nullptr && allowed->value.find_first_of("123456789tye") == 0;
  }

  // On Ethernet openib needs queue settings, which it ships only for real adapters.
  bool openib_may_use_ethernet() const {
    const bool tuned = snapshot_.find_mca("btl_openib_receive_queues") != nullptr;
    return std::ranges::any_of(snapshot_.ports, [tuned](const ComputePort& port) {
      return port.fabric != RdmaFabric::infiniband && (tuned || !port.driver.empty());
    });
  }

  bool uct_may_carry_messages() const {
    if (!enabled("btl", "uct")) return false;
    const Setting* domains = snapshot_.find_mca("btl_uct_memory_domains");
    if (domains != nullptr) return domains->value != "none";
    return library_.version >= Version{5} &&
           (has_driver(snapshot_, "mlx5_core") || has_driver(snapshot_, "mlx4_core"));
  }

  Transport transport_of_btls() const {
    if (enabled("btl", "openib")) {
      if (has_infiniband() && openib_allows_infiniband()) return Transport::rdma;
      if (openib_may_use_ethernet()) return Transport::unknown;
    }
    const bool ofi = enabled("btl", "ofi") && snapshot_.find_mca("btl_ofi_mode") != nullptr;
    if (ofi || uct_may_carry_messages()) return Transport::unknown;
    return enabled("btl", "tcp") ? Transport::tcp : Transport::none;
  }

  Prediction winner() const {
    const UcxRank rank = enabled("pml", "ucx") ? ucx_rank() : UcxRank::withdrawn;
    if (rank == UcxRank::first) return {offer_.transport(), Route::ucx};
    if (enabled("pml", "cm")) {
      if ((enabled("mtl", "psm2") && has_driver(snapshot_, "hfi1")) ||
          (enabled("mtl", "psm") && has_driver(snapshot_, "ib_qib"))) {
        return {Transport::rdma, Route::mtl};
      }
      // Only libfabric knows which providers it has.
      if (enabled("mtl", "ofi") && predict_libfabric(snapshot_).obstacles.empty()) return {};
    }
    if (enabled("pml", "ucx") && !offer_.sure) return {};
    if (enabled("pml", "ob1")) return {transport_of_btls(), Route::btl};
    if (rank == UcxRank::below_ob1) return {offer_.transport(), Route::ucx};
    return {Transport::none};
  }

  // A list of BTLs that names a network says which one its author wants.
  std::optional<Obstacle> btl_obstacle(const Environment& repair) const {
    const NameList btls = list("btl");
    if (!btls.forces("openib") && !btls.forces("tcp")) return std::nullopt;
    const auto& kind =
        btls.forces("openib") ? findings::kMpiTransportUnusable : findings::kMpiRdmaExcluded;
    return blame(kind, *snapshot_.find_mca("btl"), repair);
  }

  std::vector<Obstacle> obstacles_to_ucx() const {
    std::vector<Obstacle> found = offer_.obstacles;
    const Setting* btl = snapshot_.find_mca("btl");
    if (winner().route != Route::ucx && enabled("pml", "ob1") && btl != nullptr &&
        btl->is_users()) {
      if (auto obstacle = btl_obstacle({})) found.push_back(std::move(*obstacle));
    }
    if (!enabled("pml", "ucx")) {
      found.push_back(blame(findings::kMpiRdmaExcluded, *snapshot_.find_mca("pml"), kForceUcx));
      Finding& finding = found.back().finding;
      if (snapshot_.find_mca("pml")->origin != Origin::locked_file) {
        finding.remedy = "export OMPI_MCA_pml=ucx";
      }
    } else if (offer_.has_rdma() && ucx_rank() != UcxRank::first) {
      found.push_back(gate_obstacle());
    }
    return found;
  }

  Obstacle gate_obstacle() const {
    if (ucx_rank() == UcxRank::withdrawn) {
      return blame(findings::kMpiRdmaExcluded, *snapshot_.find_mca("pml_ucx_tls"),
                   {{"OMPI_MCA_pml_ucx_tls", "any"}});
    }
    const Environment repair = {{"OMPI_MCA_pml_ucx_devices", "any"}};
    if (const Setting* gate = snapshot_.find_mca("pml_ucx_devices")) {
      return blame(findings::kMpiUcxOutranked, *gate, repair);
    }
    return {make_finding(findings::kMpiUcxOutranked, "Open MPI",
                         "pml_ucx_devices at its default, mlx*"),
            repair};
  }

  std::vector<Obstacle> obstacles_to_openib() const {
    std::vector<Obstacle> found;
    if (!enabled("btl", "openib")) {
      found.push_back(blame(findings::kMpiRdmaExcluded, *snapshot_.find_mca("btl"),
                            {{"OMPI_MCA_btl", "self,vader,openib"}}));
    }
    if (openib_allows_infiniband()) return found;
    const Environment repair = {{"OMPI_MCA_btl_openib_allow_ib", "1"}};
    if (const Setting* allowed = snapshot_.find_mca("btl_openib_allow_ib")) {
      found.push_back(blame(findings::kMpiRdmaExcluded, *allowed, repair));
      return found;
    }
    found.push_back({make_finding(findings::kMpiRdmaExcluded, "Open MPI's default",
                                  "no UCX component, and btl_openib_allow_ib is not set"),
                     repair});
    found.back().finding.remedy = "export OMPI_MCA_btl_openib_allow_ib=1";
    return found;
  }

  std::vector<Obstacle> obstacles() const {
    if (installed("pml", "ucx")) return obstacles_to_ucx();
    if (installed("btl", "openib") && has_infiniband()) return obstacles_to_openib();
    std::vector<Obstacle> found = {{make_finding(findings::kMpiBuiltWithoutRdma, library_.name,
                                                 "no UCX component for " + library_.path)}};
    if (auto obstacle = btl_obstacle({})) found.push_back(std::move(*obstacle));
    return found;
  }

  const MpiSnapshot& snapshot_;
  const MpiLibrary& library_;
  UcxOffer offer_;
};

}  // namespace

Prediction predict_open_mpi(const MpiSnapshot& snapshot) {
  return OpenMpiChoice(snapshot).predict();
}

}  // namespace ibguard::judge
