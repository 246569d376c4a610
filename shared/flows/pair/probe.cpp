#include "flows/pair/probe.hpp"

#include <numeric>

#include "flows/check/node_check.hpp"
#include "flows/pair/coordinator.hpp"
#include "flows/pair/daemon_tester.hpp"
#include "os/threads.hpp"

namespace ibguard::flows {
namespace {

// Each step of each test has its own limit; this one only bounds their sum.
constexpr Duration kLongestProbe = 1h;

// Every rank coordinates all the tests alike, takes the steps of its own node's ends, and learns
// the other ends' replies in one collective call for each step.
class RankExchange {
 public:
  RankExchange(const Site& site, const RankGroup& group) : site_(site), group_(group) {}

  Result<HostList> meet() {
    std::vector<size_t> all(group_.size);
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::string> node_of_rank = IBGUARD_TRY(group_.gather(site_.node, all));
    std::map<std::string, size_t> first_rank;
    for (const size_t rank : all) {
      if (first_rank.emplace(node_of_rank.at(rank), rank).second) leaders_.push_back(rank);
    }
    leads_ = first_rank[site_.node] == group_.rank;
    if (leads_) ports_ = read_compute_ports(site_);
    return HostList::parse(HostList::compress(node_of_rank));
  }

  std::vector<Result<Json>> operator()(PairStep step, const std::vector<EndCall>& calls) {
    std::vector<Result<Json>> replies(calls.size(), fail("its rank gave no reply"));
    if (!status) return replies;
    const auto gathered = group_.gather(dump_json(answer_own(step, calls)), leaders_);
    if (!gathered) {
      status = tl::unexpected(gathered.error());
      return replies;
    }
    for (const std::string& text : *gathered) {
      for (const Json& entry : parse_json(text).value_or(Json::array())) {
        Result<Json>& reply = replies.at(entry.at("call"));
        if (entry.contains("error")) {
          reply = fail("{}", entry.at("error").get<std::string>());
        } else {
          reply = entry.at("reply");
        }
      }
    }
    return replies;
  }

  Status status;

 private:
  Json answer_own(PairStep step, const std::vector<EndCall>& calls) {
    if (step == PairStep::offer) {
      for (auto& [end, session] : sessions_) close_in_background(std::move(session));
      sessions_.clear();
    }
    std::vector<size_t> own;
    for (size_t i = 0; leads_ && i < calls.size(); ++i) {
      if (calls[i].node != site_.node) continue;
      own.push_back(i);
      sessions_.try_emplace(calls[i].end, std::make_shared<EndSession>(devices_, ports_));
    }
    const Deadline deadline = Deadline::in(time_for(step));
    return os::map_in_parallel(own, [&](size_t i) {
      const auto reply = sessions_.at(calls[i].end)->answer_by(deadline, step, calls[i].body);
      return reply ? Json{{"call", i}, {"reply", *reply}}
                   : Json{{"call", i}, {"error", reply.error().message}};
    });
  }

  const Site& site_;
  const RankGroup& group_;
  std::vector<size_t> leaders_;
  bool leads_ = false;
  std::vector<ComputePort> ports_;
  std::shared_ptr<verbs::Devices> devices_ = std::make_shared<verbs::Devices>();
  std::map<size_t, std::shared_ptr<EndSession>> sessions_;
};

}  // namespace

judge::PairSurvey probe_hosts(const Site& site, const HostList& nodes, CheckDepth depth,
                              const ProbeProgress& progress) {
  const DaemonTester tester{site, Deadline::in(kLongestProbe)};
  size_t done = 0;
  judge::PairSurvey survey = judge::survey_pairs(
      nodes, site.slurm.nodes, effort_for(depth), [&](const std::vector<PairRequest>& requests) {
        const size_t planned = done + requests.size();
        return tester.test_all(requests, [&] { progress(++done, planned); });
      });
  override_severities(site.config, survey.findings);
  return survey;
}

Result<judge::PairSurvey> probe_ranks(const Site& site, const RankGroup& group, CheckDepth depth,
                                      const ProbeProgress& progress) {
  RankExchange exchange(site, group);
  const HostList nodes = IBGUARD_TRY(exchange.meet());
  size_t done = 0;
  judge::PairSurvey survey = judge::survey_pairs(
      nodes, nodes, effort_for(depth), [&](const std::vector<PairRequest>& requests) {
        auto results = coordinate(requests, site.config.pair, std::ref(exchange));
        done += requests.size();
        progress(done, done);
        return results;
      });
  IBGUARD_TRY(exchange.status);
  override_severities(site.config, survey.findings);
  return survey;
}

}  // namespace ibguard::flows
