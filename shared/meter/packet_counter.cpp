#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <sys/socket.h>

#include <array>
#include <bit>
#include <map>

#include "meter/interfaces.hpp"
#include "meter/ip_meter.hpp"
#include "meter/packet_counter_map.h"
#include "os/file.hpp"

namespace ibguard::meter {
namespace {

alignas(8) constexpr unsigned char kCounterObject[] = {
#include "packet_counter_object.inc"
};

class PacketCounter : public IpMeter {
 public:
  Status attach(const std::string& cgroup_directory, bool count_received) {
    libbpf_set_print(nullptr);
    object_.reset(bpf_object__open_mem(kCounterObject, sizeof kCounterObject, nullptr));
    if (!object_) return fail_errno(errno, "cannot open the eBPF counter");
    bpf_program* sent = bpf_object__find_program_by_name(object_.get(), "ibguard_sent");
    bpf_program* arrived = bpf_object__find_program_by_name(object_.get(), "ibguard_arrived");
    bpf_program__set_autoload(arrived, count_received);
    if (bpf_object__load(object_.get()) != 0) return fail_errno(errno, "cannot load eBPF");

    const os::Fd cgroup = IBGUARD_TRY(os::open_file(cgroup_directory, O_RDONLY | O_DIRECTORY));
    for (const bpf_program* program : {sent, arrived}) {
      if (!bpf_program__autoload(program)) continue;
      links_.emplace_back(bpf_program__attach_cgroup(program, cgroup.get()), bpf_link__destroy);
      if (!links_.back()) return fail_errno(errno, "cannot attach eBPF to {}", cgroup_directory);
    }
    return {};
  }

  Status read(StepSample& sample) override {
    const int flows = bpf_object__find_map_fd_by_name(object_.get(), "ibguard_flows");
    flow_key key{};
    for (const flow_key* previous = nullptr; bpf_map_get_next_key(flows, previous, &key) == 0;
         previous = &key) {
      const flow_bytes more = rise(flows, &key, seen_[std::bit_cast<KeyBytes>(key)]);
      if (more.sent + more.received == 0) continue;
      const Interface& interface = interfaces_.at(key.interface);
      sample.flows.push_back(
          {format_address(key.ip_version == 4 ? AF_INET : AF_INET6, key.address), interface.name,
           key.roce != 0 ? Carrier::soft_roce : interface.carrier, more.sent, more.received});
    }
    if (errno != ENOENT) return fail_errno(errno, "cannot read the eBPF counter");

    const int excess = bpf_object__find_map_fd_by_name(object_.get(), "ibguard_excess");
    for (const __u32 roce : {0U, 1U}) {
      (roce != 0 ? sample.uncounted_roce_bytes : sample.uncounted_ip_bytes) +=
          rise(excess, &roce, excess_seen_.at(roce)).sent;
    }
    return {};
  }

 private:
  using KeyBytes = std::array<unsigned char, sizeof(flow_key)>;

  static flow_bytes rise(int map, const void* key, flow_bytes& seen) {
    const flow_bytes before = seen;
    bpf_map_lookup_elem(map, key, &seen);
    return {seen.sent - before.sent, seen.received - before.received};
  }

  std::unique_ptr<bpf_object, decltype(&bpf_object__close)> object_{nullptr, bpf_object__close};
  std::vector<std::unique_ptr<bpf_link, decltype(&bpf_link__destroy)>> links_;
  std::map<KeyBytes, flow_bytes> seen_;
  std::array<flow_bytes, 2> excess_seen_{};
  Interfaces interfaces_;
};

}  // namespace

Result<std::unique_ptr<IpMeter>> attach_packet_counter(const std::string& cgroup_directory,
                                                       bool count_received) {
  auto counter = std::make_unique<PacketCounter>();
  IBGUARD_TRY(counter->attach(cgroup_directory, count_received));
  return counter;
}

}  // namespace ibguard::meter
