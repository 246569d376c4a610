#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>

#include "meter/interfaces.hpp"
#include "meter/ip_meter.hpp"
#include "os/file.hpp"

namespace ibguard::meter {
namespace {

using OnSocket = std::function<void(const inet_diag_msg&, const tcp_info&)>;

tcp_info info_of(nlmsghdr* message) {
  tcp_info info{};
  auto* attribute = reinterpret_cast<rtattr*>(static_cast<inet_diag_msg*>(NLMSG_DATA(message)) + 1);
  for (int left = static_cast<int>(NLMSG_PAYLOAD(message, sizeof(inet_diag_msg)));
       RTA_OK(attribute, left); attribute = RTA_NEXT(attribute, left)) {
    if (attribute->rta_type != INET_DIAG_INFO) continue;
    std::memcpy(&info, RTA_DATA(attribute), std::min<size_t>(sizeof info, RTA_PAYLOAD(attribute)));
  }
  return info;
}

Status list_tcp_sockets(__u8 family, const OnSocket& on_socket) {
  const os::Fd kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
  struct {
    nlmsghdr header;
    inet_diag_req_v2 body;
  } request{{.nlmsg_len = sizeof request,
             .nlmsg_type = SOCK_DIAG_BY_FAMILY,
             .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
            {.sdiag_family = family,
             .sdiag_protocol = IPPROTO_TCP,
             .idiag_ext = 1 << (INET_DIAG_INFO - 1),
             .idiag_states = ~0U}};
  if (!kernel || ::send(kernel.get(), &request, sizeof request, 0) < 0) {
    return fail_errno(errno, "cannot list TCP sockets");
  }
  alignas(nlmsghdr) std::array<char, 32768> buffer;
  while (true) {
    ssize_t left = ::recv(kernel.get(), buffer.data(), buffer.size(), 0);
    if (left <= 0) return fail_errno(errno, "cannot list TCP sockets");
    for (auto* message = reinterpret_cast<nlmsghdr*>(buffer.data()); NLMSG_OK(message, left);
         message = NLMSG_NEXT(message, left)) {
      if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR) {
        const int error = -*static_cast<const int*>(NLMSG_DATA(message));
        return error == 0 ? Status() : fail_errno(error, "cannot list TCP sockets");
      }
      on_socket(*static_cast<const inet_diag_msg*>(NLMSG_DATA(message)), info_of(message));
    }
  }
}

class SocketSampler : public IpMeter {
 public:
  Status read(StepSample& sample) override {
    std::set<std::uint64_t> inodes;
    for (const StepProcess& process : sample.processes) {
      inodes.insert(process.sockets.begin(), process.sockets.end());
    }
    std::map<Cookie, Totals> open;
    const OnSocket note = [&](const inet_diag_msg& socket, const tcp_info& info) {
      // A closing socket has no owner any more, but still says what it sent.
      const Cookie cookie{socket.id.idiag_cookie[0], socket.id.idiag_cookie[1]};
      if (!inodes.contains(socket.idiag_inode) && !seen_.contains(cookie)) return;
      const Totals before = seen_[cookie];
      const Totals now{std::max<std::uint64_t>(info.tcpi_bytes_acked, before.sent),
                       std::max<std::uint64_t>(info.tcpi_bytes_received, before.received)};
      open[cookie] = now;
      add_flow(sample, socket, {now.sent - before.sent, now.received - before.received});
    };
    for (const __u8 family : {AF_INET, AF_INET6}) IBGUARD_TRY(list_tcp_sockets(family, note));
    seen_ = std::move(open);
    return {};
  }

 private:
  using Cookie = std::pair<__u32, __u32>;
  struct Totals {
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
  };

  void add_flow(StepSample& sample, const inet_diag_msg& socket, Totals more) {
    const auto source = local_.find(format_address(socket.idiag_family, socket.id.idiag_src));
    std::string remote = format_address(socket.idiag_family, socket.id.idiag_dst);
    if (more.sent + more.received == 0 || source == local_.end() || local_.contains(remote)) return;
    const Interface& interface = interfaces_.at(source->second);
    sample.flows.push_back(
        {std::move(remote), interface.name, interface.carrier, more.sent, more.received});
  }

  std::map<std::string, unsigned> local_ = local_addresses();
  std::map<Cookie, Totals> seen_;
  Interfaces interfaces_;
};

}  // namespace

std::unique_ptr<IpMeter> make_socket_sampler() { return std::make_unique<SocketSampler>(); }

}  // namespace ibguard::meter
