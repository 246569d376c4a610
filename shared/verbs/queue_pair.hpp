#pragma once

#include <infiniband/verbs.h>

#include <memory>
#include <optional>
#include <span>

#include "base/result.hpp"
#include "base/time.hpp"
#include "model/pair_offer.hpp"

namespace ibguard::verbs {

// One RC queue pair with its own protection domain and scratch buffer: all that a peer can reach.
class QueuePair {
 public:
  static constexpr int kDepth = 4;  // requests in flight; every RC adapter takes this many reads

  static Result<std::unique_ptr<QueuePair>> create(std::shared_ptr<ibv_context> context,
                                                   int port_number, size_t buffer_bytes);

  QueueTarget target() const;
  std::span<std::uint8_t> buffer() { return {buffer_.get(), buffer_bytes_}; }
  bool port_is_active() const;

  // After this the peer can read and write. On RoCE it resolves the peer's MAC address, and so
  // fails with ETIMEDOUT, after about a second, if the peer is cut off. It can then be repeated.
  Status accept(const RailPath& path);

  // After this we can. One try takes 4.096 us x 2^ack_timeout, and there are eight.
  Status start_sending(int ack_timeout);

  // Between `offset` in our buffer and the start of the peer's.
  Status post(ibv_wr_opcode operation, size_t offset, size_t bytes);

  // The status of the oldest request, or nothing if it has not ended within `patience`.
  std::optional<ibv_wc_status> wait(Duration patience);

 private:
  template <class T>
  using Owned = std::unique_ptr<T, int (*)(T*)>;

  Status modify(ibv_qp_attr attributes, int mask, std::string_view what);

  std::shared_ptr<ibv_context> context_;
  int port_number_ = 0;
  std::uint32_t first_packet_ = 0;
  QueueTarget peer_;
  size_t buffer_bytes_ = 0;
  std::unique_ptr<std::uint8_t, decltype(&std::free)> buffer_{nullptr, std::free};
  Owned<ibv_pd> domain_{nullptr, ibv_dealloc_pd};
  Owned<ibv_mr> region_{nullptr, ibv_dereg_mr};
  Owned<ibv_cq> completions_{nullptr, ibv_destroy_cq};
  Owned<ibv_qp> queue_{nullptr, ibv_destroy_qp};
};

}  // namespace ibguard::verbs
