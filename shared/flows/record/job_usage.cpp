#include "flows/record/job_usage.hpp"

#include "base/json.hpp"
#include "flows/preflight/notes.hpp"
#include "flows/run_note.hpp"
#include "meter/interfaces.hpp"
#include "os/file.hpp"

namespace ibguard::flows {

IBGUARD_DEFINE_JSON(JobUsage, usage, job_name, shares_made, controller_knows, fallback_announced);

namespace {

constexpr size_t kMaxAddresses = 256;

void add_preflight_notes(Share& share) {
  for (PreflightNote& note : read_preflight_notes(share.run.job)) {
    if (share.mpi_library.empty() && !note.library.empty()) {
      share.mpi_library = std::move(note.library);
      if (!note.program.empty()) share.program = std::move(note.program);
    }
    std::ranges::move(note.findings, std::back_inserter(share.findings));
  }
}

void add_measurements(Share& share) {
  const Status read = update_job_usage(share.run.job, [&share](JobUsage& job) {
    share.sequence = ++job.shares_made;
    share.usage = job.usage;
    share.job_name = job.job_name;
  });
  if (!read) share.usage = {.metering = Metering::failed, .metering_problem = read.error().message};
  share.program = share.usage.program;
  for (const auto& [address, interface] : meter::local_addresses()) {
    if (share.addresses.size() < kMaxAddresses) share.addresses.push_back(address);
  }
}

}  // namespace

Status update_job_usage(std::uint32_t job, const std::function<void(JobUsage&)>& change) {
  const std::string path = job_directory(job) + "/usage.json";
  const os::Fd lock = IBGUARD_TRY(os::lock_file(path + ".lock", Deadline::in(3s)));
  auto usage = os::read_file(path).and_then(parse_json_as<JobUsage>);
  if (!usage && usage.error().errno_value != ENOENT) return tl::unexpected(usage.error());
  if (!usage) usage.emplace();
  change(*usage);
  return os::replace_file(path, dump_json(*usage), 0600);
}

Share make_share(const RunNote& note) {
  Share share{.run = note.run,
              .uid = note.uid,
              .partition = note.partition,
              .node = note.node,
              .nodes = note.nodes,
              .node_count = note.node_count,
              .started = note.started,
              .time = unix_now(),
              .options = note.options,
              .mode = note.mode,
              .unchecked = note.unchecked,
              .refused = note.refused,
              .partner = note.partner,
              .findings = note.findings,
              .ports = note.ports};
  if (note.node_count > 1) {
    add_measurements(share);
    add_preflight_notes(share);
  }
  return share;
}

}  // namespace ibguard::flows
