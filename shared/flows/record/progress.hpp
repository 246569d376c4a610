#pragma once

#include <future>
#include <set>
#include <string>
#include <vector>

#include "flows/site.hpp"
#include "model/record.hpp"

namespace ibguard::flows {

// Tells ibguardctld of the run so far. Nothing is spooled: the epilog's share repeats it all. The
// result is the addresses, of those the job has sent to, that belong to its nodes.
Result<std::vector<std::string>> send_progress(const Site& site, const RunNote& note);

// Sends a step's progress in the background, ever more rarely. The replies teach it the job's
// addresses, so that no node has to resolve the job's names.
class ProgressSender {
 public:
  // `site` and `note` must outlive it.
  ProgressSender(const Site& site, const RunNote& note, bool controller_knows);

  void advance(Duration elapsed, const Usage& recent);

  // Sends what the job's closing line would otherwise miss.
  void finish(const Usage& recent);

  bool is_peer(const std::string& address) const { return peers_.contains(address); }

 private:
  void collect_reply();

  const Site& site_;
  const RunNote& note_;
  std::future<Result<std::vector<std::string>>> reply_;
  Duration next_send_;
  Duration pause_ = 2s;
  std::uint64_t unsent_bytes_ = 0;
  bool reachable_ = true;
  std::set<std::string> peers_;
  std::set<std::string> asked_about_;
};

}  // namespace ibguard::flows
