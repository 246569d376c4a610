#include "judge/mpi/ucx.hpp"

#include <array>

#include "judge/mpi/name_list.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

struct UcxTransport {
  std::string_view name;
  std::string_view aliases;
  std::string_view driver;  // empty if any will do
};

constexpr std::array<UcxTransport, 6> kUcxTransports = {{{"rc_verbs", "ib rc rc_v", ""},
                                                         {"ud_verbs", "ib ud ud_v", ""},
                                                         {"rc_mlx5", "ib rc rc_x", "mlx5_core"},
                                                         {"ud_mlx5", "ib ud ud_x", "mlx5_core"},
                                                         {"dc_mlx5", "ib dc dc_x", "mlx5_core"},
                                                         {"srd", "ib", "efa"}}};

bool ucx_allows(const NameList& list, std::string_view name, std::string_view aliases) {
  const bool named =
      list.names_it("all") || list.names_it(name) || list.names_it(fmt::format("\\{}", name)) ||
      std::ranges::any_of(split(aliases, " "),
                          [&list](std::string_view alias) { return list.names_it(alias); });
  return named != list.excludes;
}

void choose_transports(const MpiSnapshot& snapshot, UcxOffer& offer) {
  const Setting* setting = snapshot.find("UCX_TLS");
  const NameList list(setting);
  for (const UcxTransport& transport : kUcxTransports) {
    if (!transport.driver.empty() && !has_driver(snapshot, transport.driver)) continue;
    if (ucx_allows(list, transport.name, transport.aliases)) {
      offer.transports.emplace(transport.name);
    }
  }
  offer.tcp = ucx_allows(list, "tcp", "");
  if (offer.transports.empty() && setting != nullptr) {
    offer.obstacles.push_back(blame(findings::kMpiRdmaExcluded, *setting, {{"UCX_TLS", "^tcp"}}));
  }
}

std::string ucx_name(const ComputePort& port) {
  return fmt::format("{}:{}", port.device, port.number);
}

void choose_devices(const MpiSnapshot& snapshot, UcxOffer& offer) {
  const Setting* setting = snapshot.find("UCX_NET_DEVICES");
  const NameList list(setting);
  offer.ports = snapshot.ports;
  if (setting == nullptr || list.forces("all")) return;

  std::erase_if(offer.ports, [&list](const auto& port) { return !list.forces(ucx_name(port)); });
  offer.tcp = offer.tcp && std::ranges::any_of(snapshot.netdevs, [&list](const auto& netdev) {
                return list.forces(netdev);
              });
  if (!offer.ports.empty()) return;

  // A name without a port, a negation and a range work from 1.21 or 1.22; we cannot tell those.
  const bool recent = !snapshot.ucx || snapshot.ucx->is_recent;
  for (const std::string& name : list.names) {
    const bool bare = std::ranges::count(snapshot.ports, name, &ComputePort::device) > 0;
    const bool new_form = list.excludes || bare || name.find('[') != std::string::npos;
    if (recent && new_form) offer.sure = false;
    if (snapshot.other_adapters.contains(name.substr(0, name.find(':')))) offer.sure = false;
  }
  std::vector<std::string> names;
  std::ranges::transform(snapshot.ports, std::back_inserter(names), ucx_name);
  offer.obstacles.push_back(
      blame(findings::kMpiDeviceUnknown, *setting, {{"UCX_NET_DEVICES", "all"}}));
  offer.obstacles.back().finding.expected = fmt::format("{}", fmt::join(names, " or "));
}

}  // namespace

UcxOffer offer_of_ucx(const MpiSnapshot& snapshot) {
  UcxOffer offer;
  choose_transports(snapshot, offer);
  choose_devices(snapshot, offer);
  if (snapshot.ucx && !snapshot.ucx->has_verbs) {
    offer.transports.clear();
    offer.sure = true;
    offer.obstacles = {{make_finding(findings::kMpiBuiltWithoutRdma, "UCX",
                                     "no libuct_ib module for " + snapshot.ucx->path)}};
  }
  // On iWARP, EFA and Omni-Path it depends on the release whether UCX takes the port.
  const auto is_other = [](const ComputePort& port) { return port.fabric == RdmaFabric::rdma; };
  if (offer.has_rdma() && std::ranges::all_of(offer.ports, is_other)) offer.sure = false;
  return offer;
}

bool is_rdma_resource(std::string_view resource) {
  const std::string_view name = resource.substr(0, resource.find('/'));
  return std::ranges::count(kUcxTransports, name, &UcxTransport::name) > 0;
}

}  // namespace ibguard::judge
