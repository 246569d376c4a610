#include "flows/pair/coordinator.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "flows/pair/daemon_tester.hpp"
#include "flows/pair/silent_partners.hpp"
#include "judge/pair/inquiry.hpp"
#include "offers.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::test {
namespace {

using flows::PairStep;
using testing::ElementsAre;
using testing::HasSubstr;

// Nodes "a" and "b", which pass every step that `replies` does not script.
class ScriptedEnds : public testing::Test {
 protected:
  PairResult run(Effort effort) {
    const auto exchange = [this](PairStep step, const std::vector<flows::EndCall>& calls) {
      std::vector<Result<Json>> answers;
      for (const flows::EndCall& call : calls) {
        const std::string key = fmt::format("{} {}", name_of(step), call.node);
        asked.push_back(key);
        const Json passing = step == PairStep::offer
                                 ? Json(Offer{{roce_port("p", "10.0.0.1")}})
                                 : Json(std::vector(call.body.size(), Transfer{Outcome::passed}));
        answers.push_back(replies.try_emplace(key, passing).first->second);
      }
      return answers;
    };
    return flows::coordinate({{{"a", "b"}, effort}}, {}, exchange).at(0);
  }

  static Json one(Outcome outcome) { return std::vector{Transfer{outcome}}; }

  std::map<std::string, Result<Json>> replies;
  std::vector<std::string> asked;
};

TEST_F(ScriptedEnds, APassAsksThePartnerTwice) {
  EXPECT_TRUE(run(Effort::quick).any_passed());
  EXPECT_THAT(asked, ElementsAre("pair-offer a", "pair-offer b", "pair-connect a", "pair-connect b",
                                 "pair-drive a"));
}

TEST_F(ScriptedEnds, AFailureStandsOnlyIfThePartnerIsStillThereAndUp) {
  replies["pair-drive a"] = one(Outcome::unreachable);
  EXPECT_TRUE(run(Effort::patient).any_failed());
  replies["pair-confirm b"] = fail_errno(ECONNRESET, "b");
  EXPECT_FALSE(run(Effort::patient).conclusive());
  replies["pair-confirm b"] = one(Outcome::inconclusive);
  EXPECT_FALSE(run(Effort::patient).conclusive());
}

TEST_F(ScriptedEnds, TroubleAtOneEndOutweighsAFailureAtTheOther) {
  replies["pair-connect a"] = one(Outcome::inconclusive);
  replies["pair-connect b"] = one(Outcome::unreachable);
  EXPECT_FALSE(run(Effort::quick).conclusive());
  std::swap(replies["pair-connect a"], replies["pair-connect b"]);
  EXPECT_FALSE(run(Effort::quick).conclusive());
}

TEST_F(ScriptedEnds, AMalformedReplyIsInconclusive) {
  for (const Json& reply : {Json::array(), Json("text"), Json::array({7})}) {
    replies["pair-drive a"] = reply;
    EXPECT_FALSE(run(Effort::quick).conclusive());
  }
}

TEST_F(ScriptedEnds, H12APartnerWithoutRcOrPortsIsOnlyANote) {
  for (const Offer& offer : {Offer{}, Offer{.without_rc = true}}) {
    replies["pair-offer b"] = Json(offer);
    EXPECT_EQ(judge::explain_untested("a", {run(Effort::quick)}).severity, Severity::note);
  }
}

TEST_F(ScriptedEnds, APartnerOutOfResourcesOrSilentIsUnknown) {
  replies["pair-offer b"] = Json(Offer{.problem = "cannot register memory"});
  const Finding finding = judge::explain_untested("a", {run(Effort::quick)});
  EXPECT_EQ(finding.severity, Severity::unknown);
  EXPECT_EQ(finding.found, "b: cannot register memory");
  replies["pair-offer b"] = fail_errno(ETIMEDOUT, "b");
  EXPECT_EQ(run(Effort::quick).ends[1].absence, Absence::silent);
}

TEST_F(ScriptedEnds, DifferentFabricsAreNamed) {
  replies["pair-offer b"] = Json(Offer{{infiniband_port("i", 1)}});
  EXPECT_EQ(run(Effort::quick).no_shared_rail, "p (roce) against i (infiniband)");
}

TEST(EndSession, RefusesStepsOutOfOrderAndPortsThatItDidNotOffer) {
  const ComputePort efa{.device = "efa_0", .name = "efa_0", .fabric = RdmaFabric::rdma};
  flows::EndSession session(std::make_shared<verbs::Devices>(), {efa});
  EXPECT_THAT(session.answer(PairStep::drive, Json::array()).error().message, HasSubstr("first"));
  EXPECT_TRUE(session.answer(PairStep::offer, Effort::quick)->get<Offer>().without_rc);
  EXPECT_FALSE(session.answer(PairStep::offer, Effort::quick));
  EXPECT_FALSE(session.answer(PairStep::drive, Json::array({"efa_0"})));
  EXPECT_FALSE(session.answer(PairStep::connect, 7));
}

TEST(SilentPartners, AreTriedBrieflyUntilTheyAnswerOrADayPasses) {
  const TemporaryDirectory run;
  const auto next_job = [&run] { return flows::SilentPartners(run / "silent"); };
  next_job().remember("n2");
  EXPECT_LT(next_job().connect_timeout("n2"), 100ms);
  EXPECT_EQ(next_job().connect_timeout("n3"), flows::kNodeConnectTimeout);
  next_job().forget("n2");
  EXPECT_EQ(next_job().connect_timeout("n2"), flows::kNodeConnectTimeout);

  for (const char* node : {"n2", "n3", "n4"}) next_job().remember(node);
  EXPECT_LT(next_job().connect_timeout("n99"), 100ms);
  std::filesystem::last_write_time(run / "silent/n2", std::chrono::file_clock::now() - 25h);
  EXPECT_EQ(next_job().connect_timeout("n2"), flows::kNodeConnectTimeout);
}

}  // namespace
}  // namespace ibguard::test
