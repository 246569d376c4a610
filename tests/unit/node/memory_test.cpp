#include "judge/node/memory.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "judge/node/node.hpp"
#include "store/baselines.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::test {
namespace {

constexpr UnixTime kDay = 86400;

// A node of two ports under a clock that the test moves.
struct Timeline {
  Timeline() {
    for (const char* name : {"a", "b"}) {
      node.ports.push_back({.id = {.device = name, .name = name, .guid = name},
                            .state = "ACTIVE",
                            .rate_gbps = 200,
                            .counters = {{kLinkDowned, 0}},
                            .model = name});
    }
  }

  Verdict after(UnixTime seconds) {
    node.started_ms = node.finished_ms += seconds * 1000;
    memory.history = judge::advance_history(judge::at_boot(memory.history, node.boot_id), node);
    memory.baseline = judge::advance_baseline(memory, node, {});
    return verdict_of(judge::judge_node(node, {}, {}, memory));
  }

  PortSnapshot& b() { return node.ports[1]; }
  NodeSnapshot node{.finished_ms = 1000 * kDay * 1000};
  NodeMemory memory;
};

TEST(Memory, NewPortJoinsOnlyAfterAnUnbrokenDay) {
  Timeline node;
  node.b().state = "DOWN";
  node.after(1);
  node.b().state = "ACTIVE";
  node.after(1);
  node.b().counters[kLinkDowned] = 1;
  node.after(kDay - 10);
  node.after(kDay - 10);
  EXPECT_EQ(node.memory.baseline->ports.size(), 1U);
  node.after(10);
  node.b().state = "DOWN";
  EXPECT_EQ(node.after(1), Verdict::fail);
}

TEST(Memory, HigherRateBecomesNormalAfterADay) {
  for (const UnixTime held : {kDay - 1, kDay}) {
    Timeline node;
    node.after(1);
    node.b().rate_gbps = 400;
    node.after(1);
    node.after(held);
    node.b().rate_gbps = 200;
    EXPECT_EQ(node.after(1), held == kDay ? Verdict::fail : Verdict::pass);
  }
}

TEST(Memory, FlappingFailsOnlyWhileItGoesOn) {
  Timeline node;
  node.after(1);
  node.b().counters[kLinkDowned] = 11;
  EXPECT_EQ(node.after(300), Verdict::fail);
  EXPECT_EQ(node.after(61), Verdict::warn);
  node.b().counters[kLinkDowned] = 12;
  EXPECT_EQ(node.after(60), Verdict::fail);
  EXPECT_EQ(node.after(3601), Verdict::pass);
}

TEST(Memory, RiseOverALongJobIsSpreadOverIt) {
  Timeline node;
  node.after(1);
  node.b().counters[kLinkDowned] = 20;
  EXPECT_EQ(node.after(7 * kDay), Verdict::warn);
}

TEST(Memory, ResetCounterCountsFromZero) {
  Timeline node;
  node.b().counters[kLinkDowned] = 200;
  node.after(1);
  node.b().counters[kLinkDowned] = 1;
  EXPECT_EQ(node.after(1), Verdict::pass);
  node.b().counters[kLinkDowned] = 11;
  EXPECT_EQ(node.after(1), Verdict::fail);
}

TEST(Memory, OlderReadingThatIsStoredLaterIsNoReset) {
  Timeline node;
  node.b().counters[kLinkDowned] = 100;
  node.after(1);
  node.b().counters[kLinkDowned] = 101;
  node.after(2);
  node.b().counters[kLinkDowned] = 100;
  EXPECT_EQ(node.after(-1), Verdict::pass);
}

TEST(Memory, FewerPortsThanLikeNodesOnlyWarn) {
  Timeline node;
  node.memory.history.like_nodes = Outfit{2, 200};
  EXPECT_EQ(node.after(1), Verdict::pass);
  node.memory.history.like_nodes = Outfit{3, 200};
  EXPECT_EQ(node.after(1), Verdict::warn);
}

TEST(Memory, NoHistoryMakesADegradedStateNormal) {
  EXPECT_TRUE(rc::check([](const std::vector<std::uint8_t>& steps) {
    Timeline node;
    node.after(1);
    for (const std::uint8_t step : steps) {
      node.b().state = (step & 1) != 0 ? "DOWN" : "ACTIVE";
      node.b().rate_gbps = (step & 2) != 0 ? 100 : 200;
      if ((step & 4) != 0) node.node.boot_id += "+";
      if ((step & 8) != 0) std::swap(node.node.ports[0].id.device, node.b().id.device);
      RC_ASSERT((node.after((step >> 4) * kDay + 3600) == Verdict::fail) == ((step & 3) != 0));
    }
  }));
}

class Baselines : public testing::Test {
 protected:
  static Baseline with_ports(size_t count, bool provisional, UnixTime accepted, int revision) {
    return {provisional, accepted, revision,
            std::vector<BaselinePort>(count, {.model = "cx6", .rate_gbps = 200})};
  }
  size_t ports_after(const Baseline& offered, const std::string& node = "n1") {
    EXPECT_TRUE(store::offer_baseline(database, node, offered));
    return store::baseline_ports(database).value().at(node).size();
  }

  TemporaryDirectory folder;
  store::Database database = store::Database::open(folder / "db").value();
};

TEST_F(Baselines, OnlyAnAdminOrALaterRevisionReplacesTheStoredOne) {
  EXPECT_EQ(ports_after(with_ports(7, true, 0, 0)), 7U);
  EXPECT_FALSE(store::load_baseline(database, "n1").value()->provisional);
  EXPECT_EQ(ports_after(with_ports(1, true, 0, 9)), 7U);
  EXPECT_EQ(ports_after(with_ports(8, false, 0, 1)), 8U);
  EXPECT_EQ(ports_after(with_ports(6, false, 100, 0)), 6U);
  EXPECT_EQ(ports_after(with_ports(8, false, 0, 1)), 6U);
}

TEST_F(Baselines, UsualOutfitNeedsAMajorityOfLikeNodes) {
  ports_after(with_ports(7, true, 0, 0));
  ports_after(with_ports(8, true, 0, 0), "n2");
  ports_after(with_ports(0, true, 0, 0), "login");
  EXPECT_FALSE(store::usual_outfit(database, "cx6").value());
  ports_after(with_ports(8, true, 0, 0), "n3");
  EXPECT_EQ(store::usual_outfit(database, "cx6").value()->ports, 8);
  EXPECT_EQ(store::adapter_classes(database).value(),
            (std::map<std::string, std::string>{
                {"login", ""}, {"n1", "cx6"}, {"n2", "cx6"}, {"n3", "cx6"}}));
}

}  // namespace
}  // namespace ibguard::test
