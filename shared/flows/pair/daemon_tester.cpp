#include "flows/pair/daemon_tester.hpp"

#include <mutex>

#include "flows/pair/coordinator.hpp"
#include "os/threads.hpp"
#include "wire/client.hpp"

namespace ibguard::flows {
namespace {

// Each takes eight descriptors, of the usual 1,024.
constexpr size_t kMaxPairsAtOnce = 64;

// One end, in this process or behind a connection. The daemon frees its end when that closes.
class EndLink {
 public:
  EndLink() = default;
  EndLink(const EndLink&) = delete;
  EndLink& operator=(const EndLink&) = delete;
  ~EndLink() { close_in_background(std::move(local_)); }

  Status open(const DaemonTester& tester, const std::string& node, Duration connect_timeout) {
    if (tester.own && node == tester.site.node) {
      local_ = std::make_shared<EndSession>(tester.own->devices, tester.own->ports);
    } else {
      const Site& site = tester.site;
      remote_.emplace(IBGUARD_TRY(wire::Client::connect(
          site.trust(), site.slurm.address_of(node), site.config.daemons.node_port,
          tester.deadline.within(time_for(PairStep::offer)), connect_timeout)));
    }
    return {};
  }

  Result<Json> ask(PairStep step, const Json& body, Deadline deadline) {
    if (local_) return local_->answer_by(deadline, step, body);
    return remote_->call(name_of(step), body, deadline);
  }

 private:
  std::shared_ptr<EndSession> local_;
  std::optional<wire::Client> remote_;
};

}  // namespace

PairResult DaemonTester::test(const PairRequest& request, Duration connect_timeout) const {
  std::array<EndLink, 2> links;
  const auto exchange = [&](PairStep step, const std::vector<EndCall>& calls) {
    return os::map_in_parallel(calls, [&](const EndCall& call) -> Result<Json> {
      if (deadline.passed()) return fail("no time was left");
      EndLink& link = links.at(call.end);
      if (step == PairStep::offer) IBGUARD_TRY(link.open(*this, call.node, connect_timeout));
      return link.ask(step, call.body, deadline.within(time_for(step)));
    });
  };
  return std::move(coordinate({request}, site.config.pair, exchange).front());
}

std::vector<PairResult> DaemonTester::test_all(const std::vector<PairRequest>& requests,
                                               const std::function<void()>& on_result) const {
  std::mutex reporting;
  return os::map_in_turns(requests.size(), kMaxPairsAtOnce, [&](size_t i) {
    PairResult result = test(requests[i]);
    const std::scoped_lock lock(reporting);
    if (on_result) on_result();
    return result;
  });
}

}  // namespace ibguard::flows
