#include "judge/mpi/probe_verdict.hpp"

#include <algorithm>

#include "judge/mpi/name_list.hpp"
#include "judge/mpi/ucx.hpp"

namespace ibguard::judge {
namespace {

Transport transport_of_ucx(const ProbeReport& report) {
  if (!report.ucx_resources) return report.holds_adapter ? Transport::rdma : Transport::tcp;
  const std::vector<std::string>& resources = *report.ucx_resources;
  if (std::ranges::any_of(resources, is_rdma_resource)) {
    return report.holds_adapter ? Transport::rdma : Transport::unknown;
  }
  const auto is_tcp = [](const std::string& resource) { return resource.starts_with("tcp/"); };
  return std::ranges::any_of(resources, is_tcp) ? Transport::tcp : Transport::none;
}

Transport transport_of_ob1(const MpiSnapshot& snapshot, const Prediction& prediction,
                           const ProbeReport& report) {
  if (report.holds_adapter && report.openib) return Transport::rdma;
  // Other BTLs open the adapter for one-sided calls, and may or may not carry messages.
  if (report.holds_adapter && prediction.route == Route::btl) return prediction.transport;
  return NameList(snapshot.find_mca("btl")).allows("tcp") ? Transport::tcp : Transport::none;
}

}  // namespace

Transport transport_by_probe(const MpiSnapshot& snapshot, const Prediction& prediction,
                             const ProbeReport& report) {
  if (report.end == ProbeEnd::lost) return Transport::unknown;
  if (report.end == ProbeEnd::refused) return Transport::none;
  if (report.pml == "ucx" || snapshot.library->device == "ch4:ucx") return transport_of_ucx(report);
  if (report.pml == "ob1") return transport_of_ob1(snapshot, prediction, report);
  if (prediction.transport == Transport::tcp) return Transport::tcp;
  // PSM and libfabric may leave the adapter closed while all ranks are on one node.
  return report.holds_adapter ? Transport::rdma : Transport::unknown;
}

}  // namespace ibguard::judge
