#include "verbs/queue_pair.hpp"

#include <unistd.h>

#include <bit>
#include <cstring>
#include <random>
#include <thread>

#include "verbs/port_query.hpp"

namespace ibguard::verbs {
namespace {

constexpr unsigned kRemoteAccess = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ;
constexpr std::uint32_t kPacketNumberMask = 0xffffff;

ibv_ah_attr address_of(const RailPath& path, int port_number) {
  ibv_ah_attr address{};
  address.port_num = static_cast<std::uint8_t>(port_number);
  address.dlid = path.peer_lid;
  address.sl = static_cast<std::uint8_t>(path.service_level);
  if (path.global) {
    address.is_global = 1;
    std::memcpy(address.grh.dgid.raw, path.peer_gid.data(), path.peer_gid.size());
    address.grh.sgid_index = static_cast<std::uint8_t>(path.gid_index);
    address.grh.hop_limit = 255;
    address.grh.traffic_class = static_cast<std::uint8_t>(path.traffic_class);
  }
  return address;
}

}  // namespace

Result<std::unique_ptr<QueuePair>> QueuePair::create(std::shared_ptr<ibv_context> context,
                                                     int port_number, size_t buffer_bytes) {
  auto pair = std::make_unique<QueuePair>();
  pair->context_ = std::move(context);
  pair->port_number_ = port_number;
  // Random, so that late packets for an earlier queue of the same number are dropped.
  pair->first_packet_ = std::random_device("/dev/urandom")() & kPacketNumberMask;

  // Whole pages of zeros: the peer must not see what the heap held before.
  const auto page = static_cast<size_t>(::getpagesize());
  pair->buffer_bytes_ = (buffer_bytes + page - 1) / page * page;
  pair->buffer_.reset(static_cast<std::uint8_t*>(std::aligned_alloc(page, pair->buffer_bytes_)));
  if (!pair->buffer_) return fail_errno(ENOMEM, "cannot allocate a buffer");
  std::ranges::fill(pair->buffer(), 0);

  pair->domain_.reset(ibv_alloc_pd(pair->context_.get()));
  if (!pair->domain_) return fail_errno(errno, "cannot allocate a protection domain");
  pair->region_.reset(
      ibv_reg_mr(pair->domain_.get(), pair->buffer_.get(), pair->buffer_bytes_,
                 kRemoteAccess | IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_RELAXED_ORDERING));
  if (!pair->region_) return fail_errno(errno, "cannot register memory (is memlock too low?)");
  pair->completions_.reset(ibv_create_cq(pair->context_.get(), kDepth + 1, nullptr, nullptr, 0));
  if (!pair->completions_) return fail_errno(errno, "cannot create a completion queue");

  ibv_qp_init_attr wanted{};
  wanted.send_cq = wanted.recv_cq = pair->completions_.get();
  wanted.cap = {.max_send_wr = kDepth, .max_recv_wr = 1, .max_send_sge = 1, .max_recv_sge = 1};
  wanted.qp_type = IBV_QPT_RC;
  wanted.sq_sig_all = 1;
  pair->queue_.reset(ibv_create_qp(pair->domain_.get(), &wanted));
  if (!pair->queue_) return fail_errno(errno, "cannot create an RC queue pair");
  return pair;
}

QueueTarget QueuePair::target() const {
  return {queue_->qp_num, first_packet_, reinterpret_cast<std::uintptr_t>(buffer_.get()),
          region_->rkey};
}

bool QueuePair::port_is_active() const { return is_active(context_.get(), port_number_); }

Status QueuePair::modify(ibv_qp_attr attributes, int mask, std::string_view what) {
  const int error = ibv_modify_qp(queue_.get(), &attributes, mask | IBV_QP_STATE);
  if (error != 0) return fail_errno(error, "cannot {}", what);
  return {};
}

Status QueuePair::accept(const RailPath& path) {
  peer_ = path.peer;
  ibv_qp_attr initial{};
  initial.qp_state = IBV_QPS_INIT;
  initial.pkey_index = static_cast<std::uint16_t>(path.partition_index);
  initial.port_num = static_cast<std::uint8_t>(port_number_);
  initial.qp_access_flags = kRemoteAccess;
  IBGUARD_TRY(modify(initial, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS,
                     "initialise the queue pair"));

  ibv_qp_attr ready{};
  ready.qp_state = IBV_QPS_RTR;
  ready.ah_attr = address_of(path, port_number_);
  // IBV_MTU_256 is 1, and each next value doubles it.
  ready.path_mtu = static_cast<ibv_mtu>(
      std::bit_width(static_cast<unsigned>(std::clamp(path.mtu_bytes, 256, 4096)) / 256));
  ready.dest_qp_num = peer_.number;
  ready.rq_psn = peer_.first_packet;
  ready.max_dest_rd_atomic = kDepth;
  ready.min_rnr_timer = 12;
  return modify(ready,
                IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
                    IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER,
                "resolve the peer's address");
}

Status QueuePair::start_sending(int ack_timeout) {
  ibv_qp_attr sending{};
  sending.qp_state = IBV_QPS_RTS;
  sending.timeout = static_cast<std::uint8_t>(ack_timeout);
  sending.retry_cnt = 7;
  sending.rnr_retry = 6;  // 7 would be for ever
  sending.sq_psn = first_packet_;
  sending.max_rd_atomic = kDepth;
  return modify(sending,
                IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_SQ_PSN |
                    IBV_QP_MAX_QP_RD_ATOMIC,
                "start the queue pair");
}

Status QueuePair::post(ibv_wr_opcode operation, size_t offset, size_t bytes) {
  ibv_sge piece{reinterpret_cast<std::uintptr_t>(buffer_.get() + offset),
                static_cast<std::uint32_t>(bytes), region_->lkey};
  ibv_send_wr request{};
  request.sg_list = &piece;
  request.num_sge = 1;
  request.opcode = operation;
  request.wr.rdma = {peer_.buffer, peer_.key};
  ibv_send_wr* refused = nullptr;
  const int error = ibv_post_send(queue_.get(), &request, &refused);
  if (error != 0) return fail_errno(error, "cannot post a request");
  return {};
}

std::optional<ibv_wc_status> QueuePair::wait(Duration patience) {
  using Clock = Deadline::Clock;
  constexpr Clock::duration kSpin = 500us;
  // Time in which we did not run, as on a paused machine, is not the peer's silence.
  constexpr Clock::duration kLongestStep = 50ms;

  Clock::duration waited{};
  for (auto before = Clock::now();;) {
    ibv_wc completion{};
    const int count = ibv_poll_cq(completions_.get(), 1, &completion);
    if (count != 0) return count > 0 ? completion.status : IBV_WC_GENERAL_ERR;
    if (waited >= patience) return std::nullopt;
    if (waited > kSpin) std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, 10ms));
    const auto now = Clock::now();
    waited += std::min(now - std::exchange(before, now), kLongestStep);
  }
}

}  // namespace ibguard::verbs
