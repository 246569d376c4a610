#include "judge/mpi/assessment.hpp"

#include <algorithm>

#include "judge/mpi/launch.hpp"
#include "judge/mpi/probe_verdict.hpp"
#include "judge/mpi/repair.hpp"
#include "model/findings_mpi.hpp"

namespace ibguard::judge {
namespace {

Assessment unchecked_program(const MpiSnapshot& snapshot, std::string why) {
  return {Transport::unknown,
          {make_finding(findings::kMpiUnchecked, snapshot.program, std::move(why))}};
}

Assessment assess_prediction(const MpiSnapshot& snapshot, const Prediction& prediction) {
  if (!snapshot.library) return unchecked_program(snapshot, "it shows no MPI library");
  if (!snapshot.doubts.empty()) return unchecked_program(snapshot, snapshot.doubts.front());
  if (prediction.transport == Transport::unknown) return {};
  return {prediction.transport, findings_of(prediction.obstacles)};
}

// Under a hopeless memlock a probe would only hang, as the job would.
std::optional<Assessment> doomed(const MpiSnapshot& snapshot, bool would_use_rdma) {
  auto finding = check_launcher(snapshot);
  if (!finding && would_use_rdma) finding = check_task_memlock(snapshot);
  if (!finding) return std::nullopt;
  return Assessment{Transport::none, {std::move(*finding)}};
}

Assessment with_nccl(const MpiSnapshot& snapshot, Assessment assessment) {
  const Prediction nccl = predict_nccl(snapshot);
  if (nccl.transport != Transport::unknown && !assessment.lacks_rdma()) {
    assessment = {nccl.transport};
  }
  std::ranges::move(findings_of(nccl.obstacles), std::back_inserter(assessment.findings));
  return assessment;
}

Assessment explain_failure(const MpiSnapshot& snapshot, const Prediction& prediction,
                           const ProbeReport& report, const Probes& probes, Transport transport) {
  Assessment assessment{transport};
  if (auto fault = probes.verbs_fault()) {
    assessment.findings = {
        make_finding(findings::kMpiVerbsUnusable, "libibverbs", std::move(*fault))};
    return assessment;
  }
  assessment.findings = findings_of(prediction.obstacles);
  if (!report.stale_plugin.empty()) {
    assessment.findings.push_back(
        make_finding(findings::kMpiStalePlugin, "a component", report.stale_plugin));
  }
  if (!assessment.findings.empty()) return assessment;
  // A library may refuse to start only because the probe has no launcher.
  if (report.end == ProbeEnd::refused) return unchecked_program(snapshot, report.detail);
  std::string found = report.pml.empty() ? "no adapter open" : "it chose pml " + report.pml;
  if (!snapshot.doubts.empty()) found += "; " + snapshot.doubts.front();
  assessment.findings = {make_finding(findings::kMpiNoRdma, snapshot.library->name, found)};
  return assessment;
}

Assessment probe_library(const MpiSnapshot& snapshot, const Environment& changes,
                         const Probes& probes) {
  const Prediction prediction = predict_mpi(snapshot);
  Assessment by_settings = assess_prediction(snapshot, prediction);
  // mpirun gives its ranks settings that the probe would lack too.
  const bool unlike_ranks = !snapshot.launch.mpirun.empty() && !snapshot.doubts.empty();
  if (!snapshot.library || unlike_ranks) return by_settings;
  if (auto doom = doomed(snapshot, !by_settings.lacks_rdma())) return *doom;

  const ProbeReport report = probes.initialise(changes);
  const Transport transport = transport_by_probe(snapshot, prediction, report);
  if (transport == Transport::unknown) {
    if (by_settings.lacks_rdma()) return by_settings;
    return unchecked_program(snapshot, report.detail.empty()
                                           ? "one rank alone does not show its network"
                                           : report.detail);
  }
  if (transport != Transport::rdma) {
    return explain_failure(snapshot, prediction, report, probes, transport);
  }
  if (report.stale_plugin.empty()) return {transport};
  Finding stale = make_finding(findings::kMpiStalePlugin, "a component", report.stale_plugin);
  stale.severity = Severity::note;
  return {transport, {std::move(stale)}};
}

}  // namespace

Assessment assess_by_settings(const MpiSnapshot& snapshot) {
  const Prediction prediction = predict_mpi(snapshot);
  if (auto doom = doomed(snapshot, prediction.transport == Transport::rdma)) return *doom;
  return with_nccl(snapshot, assess_prediction(snapshot, prediction));
}

std::vector<Finding> findings_without_ports(const MpiSnapshot& snapshot) {
  std::vector<Finding> list = {make_finding(findings::kMpiNoPort, "this host", "")};
  for (Finding& finding : assess_by_settings(snapshot).findings) {
    if (finding.code == findings::kMpiRdmaExcluded.code) {
      finding.severity = Severity::note;
    } else if (finding.severity != Severity::fail) {
      continue;
    }
    list.push_back(std::move(finding));
  }
  return list;
}

Assessment assess_by_probe(const MpiSnapshot& snapshot, const Probes& probes) {
  return with_nccl(snapshot, probe_library(snapshot, {}, probes));
}

Assessment assess_with_repair(const MpiSnapshot& snapshot, const Probes& probes) {
  // A transport that we cannot foresee may well be the site's way to RDMA: leave it be.
  if (snapshot.library && predict_mpi(snapshot).transport == Transport::unknown) {
    if (Assessment as_it_is = assess_by_probe(snapshot, probes); !as_it_is.lacks_rdma())
      return as_it_is;
  }
  RepairPlan plan = plan_repair(snapshot, Library::known);
  const MpiSnapshot after = repaired(snapshot, plan.changes);
  Assessment assessment = with_nccl(after, probe_library(after, plan.changes, probes));
  assessment.changes = std::move(plan.changes);
  // What we would have repaired is beside the point once something else stops the step.
  const auto is_blocker = [&plan](const Finding& finding) {
    return std::ranges::count(plan.blockers, finding) > 0;
  };
  if (assessment.lacks_rdma() && std::ranges::any_of(assessment.findings, is_blocker)) {
    assessment.findings = std::move(plan.blockers);
  }
  return assessment;
}

}  // namespace ibguard::judge
