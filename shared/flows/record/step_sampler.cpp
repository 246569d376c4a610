#include "flows/record/step_sampler.hpp"

#include <filesystem>

#include "flows/run_note.hpp"
#include "meter/port_activity.hpp"
#include "os/file.hpp"

namespace ibguard::flows {
namespace {

bool node_is_shared() {
  const auto jobs = os::list_directory(std::filesystem::path(job_directory(0)).parent_path());
  return !jobs || jobs->size() > 1;
}

}  // namespace

StepSampler::StepSampler(const RunNote& note, int pid, bool count_received)
    : ports_(note.ports), tracker_(note.ports) {
  if (const Status attached = attach(pid, count_received); !attached) {
    metering_ = Metering::failed;
    problem_ = attached.error().message;
  }
}

Status StepSampler::attach(int pid, bool count_received) {
  const std::string memberships = IBGUARD_TRY(os::read_file(fmt::format("/proc/{}/cgroup", pid)));
  const meter::StepCgroup cgroup = IBGUARD_TRY(meter::find_step_cgroup(memberships));
  processes_.emplace(cgroup);
  Result<std::unique_ptr<meter::IpMeter>> counter = fail("cgroup v1");
  if (cgroup.unified) counter = meter::attach_packet_counter(cgroup.directory, count_received);
  if (counter) {
    ip_meter_ = std::move(*counter);
    std::erase_if(ports_, judge::is_soft_roce);
  } else {
    ip_meter_ = meter::make_socket_sampler();
    metering_ = Metering::sampled;
    problem_ = counter.error().message;
  }
  return {};
}

Usage StepSampler::sample(Duration elapsed) {
  StepSample sample{elapsed};
  const Duration pause = elapsed - std::exchange(sampled_at_, elapsed);
  if (processes_ && metering_ != Metering::failed) {
    // Without the packet counter, the sockets are the only evidence of IP traffic.
    sample.processes =
        processes_->read(metering_ == Metering::sampled ? meter::ProcessWatch::kEveryDescriptor
                                                        : meter::descriptors_for(pause));
    if (const Status read = ip_meter_->read(sample); !read) {
      metering_ = Metering::failed;
      problem_ = read.error().message;
    }
    for (const ComputePort& port : ports_) {
      if (const auto sent = meter::read_sent_bytes(port)) sample.port_sent_bytes[port.name] = *sent;
    }
  }
  Usage usage = tracker_.advance(sample);
  usage.metering = metering_;
  usage.metering_problem = problem_;
  usage.shared_node = !usage.ports.empty() && node_is_shared();
  return usage;
}

}  // namespace ibguard::flows
