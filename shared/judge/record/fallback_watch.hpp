#pragma once

#include "judge/record/traffic.hpp"

namespace ibguard::judge {

// Follows one step on one node, to say when its traffic has fallen back to TCP.
class FallbackWatch {
 public:
  static constexpr Duration kWindow = 4s;
  static constexpr int kWindowsBeforeStop = 3;

  // `recent` is the usage since the previous call.
  void advance(Duration elapsed, const Usage& recent, const IsPeer& is_peer);

  // Far more than launching takes has gone to the job's nodes by IP, and next to nothing by RDMA.
  bool bulk_over_ip() const;

  // It has both sent and received such traffic for several windows in a row. Copying files is
  // one-way, however long it takes.
  bool keeps_talking_over_ip() const { return talking_windows_ >= kWindowsBeforeStop; }

  const Traffic& total() const { return total_; }

 private:
  struct Window {
    Duration opened{};
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::uint64_t rdma = 0;
  };

  std::uint64_t tasks_ = 0;
  Duration elapsed_{};
  Traffic total_;
  Window window_;
  int talking_windows_ = 0;
};

}  // namespace ibguard::judge
