#include "flows/pair/coordinator.hpp"

#include <algorithm>

#include "judge/pair/rails.hpp"

namespace ibguard::flows {
namespace {

EndState state_after(const Error& error) {
  return {error.errno_value == ETIMEDOUT ? Absence::silent : Absence::trouble, error.message};
}

EndState state_after(const Offer& offer) {
  if (!offer.ports.empty()) return {Absence::none, offer.problem};
  if (!offer.problem.empty()) return {Absence::trouble, offer.problem};
  if (offer.without_rc) return {Absence::without_rc, "its adapters have no RC transport to test"};
  return {Absence::no_port, "no working compute port"};
}

// One pair on its way through the steps.
class PairTest {
 public:
  explicit PairTest(const PairRequest& request) { result_.request = request; }

  // What to ask of this end in this step, if anything.
  std::optional<Json> question(PairStep step, size_t side) {
    if (step == PairStep::offer) return Json(result_.request.effort);
    if (step == PairStep::drive && side != 0) return std::nullopt;
    asked_.clear();
    Json body;
    for (size_t i = 0; i < plans_.size(); ++i) {
      if (!takes_part(step, plans_[i].result)) continue;
      const RailPath& path = plans_[i].paths[side];
      body.push_back(step == PairStep::connect ? Json(path) : Json(path.port));
      asked_.push_back(i);
    }
    return asked_.empty() ? std::nullopt : std::optional(std::move(body));
  }

  void take_offer(size_t side, const Result<Json>& reply) {
    const auto offer = reply.and_then(json_as<Offer>);
    result_.ends[side] = offer ? state_after(*offer) : state_after(offer.error());
    if (offer) offers_[side] = *offer;
  }

  void plan(const Config::Pair& settings) {
    const auto& [a, b] = offers_;
    plans_ = judge::plan_rails(a, b, settings);
    for (judge::RailPlan& plan : plans_) {
      // From here on a rail has passed so far, until a step says otherwise.
      Outcome& outcome = plan.result.transfer.outcome;
      if (outcome != Outcome::unaddressable) outcome = Outcome::passed;
    }
    if (plans_.empty() && !a.ports.empty() && !b.ports.empty()) {
      result_.no_shared_rail = judge::describe_ports(a) + " against " + judge::describe_ports(b);
    }
  }

  void take_transfers(PairStep step, size_t side, const Result<Json>& reply) {
    auto transfers = reply.and_then(json_as<std::vector<Transfer>>);
    if (transfers && transfers->size() != asked_.size()) transfers = fail("a rail is missing");
    if (!transfers) {
      result_.ends[side] = {Absence::trouble, transfers.error().message};
      transfers = std::vector(asked_.size(), Transfer{.detail = result_.ends[side].reason});
    }
    for (size_t i = 0; i < asked_.size(); ++i) {
      const Transfer& news = (*transfers)[i];
      Transfer& so_far = plans_[asked_[i]].result.transfer;
      const bool adds_nothing = news.outcome == Outcome::passed && step != PairStep::drive;
      if (!adds_nothing && so_far.outcome != Outcome::inconclusive) so_far = news;
    }
  }

  PairResult finish() {
    for (judge::RailPlan& plan : plans_) result_.rails.push_back(std::move(plan.result));
    return std::move(result_);
  }

 private:
  bool takes_part(PairStep step, const RailResult& rail) const {
    if (step != PairStep::confirm) return rail.passed();
    return rail.failed() && result_.request.effort == Effort::patient;
  }

  PairResult result_;
  std::array<Offer, 2> offers_;
  std::vector<judge::RailPlan> plans_;
  std::vector<size_t> asked_;  // the rails of the present step
};

}  // namespace

std::vector<PairResult> coordinate(const std::vector<PairRequest>& requests,
                                   const Config::Pair& settings, const Exchange& exchange) {
  std::vector<PairTest> tests(requests.begin(), requests.end());
  for (const PairStep step :
       {PairStep::offer, PairStep::connect, PairStep::drive, PairStep::confirm}) {
    std::vector<EndCall> calls;
    for (size_t end = 0; end < 2 * tests.size(); ++end) {
      if (auto body = tests[end / 2].question(step, end % 2)) {
        calls.push_back({end, requests[end / 2].nodes[end % 2], std::move(*body)});
      }
    }
    if (calls.empty()) continue;

    const std::vector<Result<Json>> replies = exchange(step, calls);
    for (size_t i = 0; i < calls.size(); ++i) {
      PairTest& test = tests[calls[i].end / 2];
      const size_t side = calls[i].end % 2;
      if (step == PairStep::offer) {
        test.take_offer(side, replies[i]);
        if (side == 1) test.plan(settings);
      } else {
        test.take_transfers(step, side, replies[i]);
      }
    }
  }
  std::vector<PairResult> results;
  std::ranges::transform(tests, std::back_inserter(results), &PairTest::finish);
  return results;
}

Duration time_for(PairStep step) { return step == PairStep::offer ? 3s : 6s; }

}  // namespace ibguard::flows
