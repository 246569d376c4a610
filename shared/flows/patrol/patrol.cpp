#include "flows/patrol/patrol.hpp"

#include <algorithm>

#include "flows/check/node_check.hpp"
#include "flows/daemon_calls.hpp"
#include "flows/pair/pair_check.hpp"
#include "flows/spool.hpp"
#include "judge/act/action_table.hpp"
#include "model/action.hpp"
#include "model/findings_guard.hpp"
#include "os/process.hpp"

namespace ibguard::flows {
namespace {

constexpr Duration kPatrolStepTimeout = 30s;
constexpr Duration kReturnCommandTimeout = 5min;
constexpr int kSlowRunsToConfirm = 3;

// Slowness is a node's failure only if every run, each settled by witnesses, names the same port.
PairCheck check_pair_and_confirm(const Site& site, const PatrolOrders& orders, const HostList& ring,
                                 const std::vector<ComputePort>& ports,
                                 const std::shared_ptr<verbs::Devices>& devices) {
  const auto run = [&] {
    return check_ring_partner(site, ring, ports, devices, orders.depth,
                              Deadline::in(kPatrolStepTimeout));
  };
  PairCheck pair = run();
  const auto slow = std::ranges::find_if(pair.findings, [](const Finding& finding) {
    return judge::is_slowness(finding) && finding.fault == Fault::node;
  });
  if (slow == pair.findings.end() || site.config.severity.contains(slow->code)) return pair;

  const auto is_same = [&slow](const Finding& again) {
    return std::tie(again.code, again.fault, again.node, again.subject) ==
           std::tie(slow->code, slow->fault, slow->node, slow->subject);
  };
  for (int runs = 1; runs < kSlowRunsToConfirm; ++runs) {
    if (std::ranges::none_of(run().findings, is_same)) return pair;
  }
  slow->severity = Severity::fail;
  return pair;
}

std::optional<Finding> run_return_command(const Site& site) {
  const auto& command = site.config.patrol.command;
  if (command.empty()) return std::nullopt;
  const auto ran = os::run({command}, Deadline::in(kReturnCommandTimeout));
  if (ran && ran->exit_status == 0) return std::nullopt;
  Finding finding = make_finding(findings::kReturnCommandFailed, command.front(),
                                 ran ? fmt::format("exit status {} {}", ran->exit_status,
                                                   printable(trim(ran->errors + ran->output), 200))
                                     : ran.error().message);
  finding.node = site.node;
  return finding;
}

}  // namespace

Result<Patrol> patrol(const Site& site) {
  flush_spool(site, Deadline::in(kPatrolStepTimeout));
  if (site.config_error) return tl::unexpected(*site.config_error);
  if (mode_of(site.config, site.node) == Mode::off) return Patrol{.skipped = "its mode is off"};

  const auto orders =
      IBGUARD_TRY(ask_controller(site, "patrol.begin", site.node, Deadline::in(kPatrolStepTimeout))
                      .and_then(json_as<PatrolOrders>));
  if (!orders.skip.empty()) return Patrol{.skipped = orders.skip};

  const auto devices = std::make_shared<verbs::Devices>();
  const NodeCheck node =
      check_node(site, {.deadline = Deadline::in(kPatrolStepTimeout), .devices = devices});
  PatrolReport report{.node = site.node, .depth = orders.depth, .findings = node.findings};
  const HostList ring = IBGUARD_TRY(HostList::parse(orders.ring));
  if (verdict_of(node.findings) != Verdict::fail && !node.ports.empty() && ring.size() > 1) {
    const PairCheck pair = check_pair_and_confirm(site, orders, ring, node.ports, devices);
    report.findings.insert(report.findings.end(), pair.findings.begin(), pair.findings.end());
    report.partner = pair.partner;
  }
  if (orders.drained && verdict_of(report.findings) != Verdict::fail) {
    if (auto failed = run_return_command(site)) report.findings.push_back(std::move(*failed));
  }

  const Json ruling =
      IBGUARD_TRY(ask_controller(site, "patrol.report", report, Deadline::in(kPatrolStepTimeout)));
  return Patrol{.partner = report.partner,
                .findings = ruling.at("findings"),
                .returned = ruling.at("returned")};
}

}  // namespace ibguard::flows
