#include "flows/record/finish_run.hpp"

#include <filesystem>

#include "flows/record/job_usage.hpp"
#include "flows/record/messages.hpp"
#include "flows/run_note.hpp"
#include "flows/spool.hpp"
#include "judge/record/usage.hpp"
#include "node/details.hpp"
#include "os/threads.hpp"

namespace ibguard::flows {
namespace {

PortCounters read_error_counters(const std::vector<ComputePort>& ports) {
  const node::Machine machine;
  const auto counters = machine.map_adapters(
      ports, [&](const ComputePort& port) { return node::read_counters(machine, port); });
  PortCounters by_port;
  for (size_t i = 0; i < ports.size(); ++i) {
    if (!counters[i].empty()) by_port[ports[i].name] = counters[i];
  }
  return by_port;
}

// Each counter is a firmware command, which a sick adapter may never answer.
PortCounters link_errors_since(const RunNote& note, Deadline deadline) {
  if (note.node_count == 1 || note.refused || note.error_counters.empty()) return {};
  auto reading = os::start_detached([ports = note.ports] { return read_error_counters(ports); });
  return judge::counter_rises(note.error_counters,
                              os::await(reading, deadline).value_or(PortCounters()));
}

}  // namespace

Status finish_run(const Site& site, const RunNote& note, Deadline deadline) {
  Share share = make_share(note);
  share.last = true;
  std::error_code error;
  std::filesystem::remove_all(job_directory(note.run.job), error);
  share.link_errors = link_errors_since(note, deadline.within(deadline.remaining() / 3));
  IBGUARD_TRY(tell_controller(site, kShareMessage, share, deadline));
  if (error) return fail_errno(error.value(), "cannot remove {}", job_directory(note.run.job));
  return {};
}

}  // namespace ibguard::flows
