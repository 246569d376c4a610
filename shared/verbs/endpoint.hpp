#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "model/pair_offer.hpp"
#include "model/pair_result.hpp"
#include "verbs/devices.hpp"

namespace ibguard::verbs {

class QueuePair;

// This node's end of one pair test: a queue pair on each port. Every step works on all its ports at
// once, and gives one result for each. Any step can hang in a driver.
class Endpoint {
 public:
  Endpoint(std::shared_ptr<Devices> devices, const std::vector<ComputePort>& ports, Effort effort);
  ~Endpoint();

  const Offer& offer() const { return offer_; }
  std::vector<Transfer> connect(const std::vector<RailPath>& paths);
  std::vector<Transfer> drive(const std::vector<std::string>& ports);

  // `passed` for each port that is still ACTIVE.
  std::vector<Transfer> confirm(const std::vector<std::string>& ports);

 private:
  struct Rail {
    std::string device;
    std::unique_ptr<QueuePair> queue;
  };

  std::shared_ptr<Devices> devices_;
  Effort effort_;
  Offer offer_;
  std::map<std::string, Rail> rails_;  // by port name
};

}  // namespace ibguard::verbs
