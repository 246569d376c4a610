#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/time.hpp"
#include "verbs/endpoint.hpp"

namespace ibguard::flows {

// What a coordinator asks of an end, in order. The names are ibguardd's request types.
enum class PairStep { offer, connect, drive, confirm };
IBGUARD_ENUM_NAMES(PairStep, "pair-offer", "pair-connect", "pair-drive", "pair-confirm")

// This node's end of one test, whoever coordinates it: this process, another host, or a job's
// ranks.
class EndSession : public std::enable_shared_from_this<EndSession> {
 public:
  EndSession(std::shared_ptr<verbs::Devices> devices, std::vector<ComputePort> ports)
      : devices_(std::move(devices)), ports_(std::move(ports)) {}

  // May hang in a driver.
  Result<Json> answer(PairStep step, const Json& body);

  // The same on a thread that is left behind at the deadline.
  Result<Json> answer_by(Deadline deadline, PairStep step, const Json& body);

 private:
  Json take_step(PairStep step, const Json& body);

  std::shared_ptr<verbs::Devices> devices_;
  std::vector<ComputePort> ports_;
  std::mutex mutex_;
  std::unique_ptr<verbs::Endpoint> endpoint_;
};

// Frees the session's queues without making the caller wait for the driver.
void close_in_background(std::shared_ptr<EndSession> session);

}  // namespace ibguard::flows
