// The real witness, blame and cap code on a modelled cluster of 4,096 nodes with seeded faults.
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "judge/act/drain_cap.hpp"
#include "model_fabric.hpp"

namespace ibguard::test {
namespace {

constexpr int kNodes = 4096;
constexpr int kRails = 2;
constexpr int kLeafSize = 32;
constexpr int kCapPercent = 10;

using NodeRail = std::pair<int, int>;

struct Faults {
  std::set<NodeRail> ports;
  std::set<NodeRail> leaves_without_uplinks;
  std::set<NodeRail> dead_leaves;
  std::set<std::pair<int, int>> paths;

  bool cuts(int a, int b, int rail) const {
    const NodeRail leaf{a / kLeafSize, rail};
    return ports.contains({a, rail}) || paths.contains({a, b}) || dead_leaves.contains(leaf) ||
           (leaves_without_uplinks.contains(leaf) && b / kLeafSize != leaf.first);
  }
};

class Simulation {
 public:
  explicit Simulation(unsigned seed) : random_(seed) {
    fabric.cut([this](int a, int b, int rail) { return faults.cuts(a, b, rail); });
  }

  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

  void break_node(int node) {
    for (int rail = 0; rail < kRails; ++rail) faults.ports.insert({node, rail});
  }

  void add_random_faults() {
    for (int i = below(20); i > 0; --i) break_node(below(kNodes));
    for (int i = below(20); i > 0; --i) faults.ports.insert({below(kNodes), below(kRails)});
    for (int i = below(60); i > 0; --i) {
      const int node = below(kNodes - 3);
      faults.paths.insert({node, node + 1 + below(2)});
    }
    for (int i = below(6); i > 0; --i) {
      faults.leaves_without_uplinks.insert({below(kNodes / kLeafSize), below(kRails)});
    }
    for (int i = below(3); i > 0; --i) {
      faults.dead_leaves.insert({below(kNodes / kLeafSize), below(kRails)});
    }
    silence(below(30));
  }

  void silence(int percent) {
    for (int i = kNodes * percent / 100; i > 0; --i) fabric.silent.insert(below(kNodes));
  }

  // Runs every node's prolog, and drains as the controller would.
  void run_job(const HostList& job) {
    for (const std::string& name : job.expand()) {
      fabric.batches.clear();
      for (const Finding& finding : fabric.check(number_of(name), job)) {
        if (finding.fault != Fault::node || finding.severity != Severity::fail) continue;
        const int node = number_of(finding.node);
        expect_no_witness_reached(node, number_of(finding.subject));
        blamed.insert(node);
        if (judge::may_drain(drained.size(), kNodes, kCapPercent)) drained.insert(node);
      }
      for (const auto& batch : fabric.batches) {
        for (const PairRequest& request : batch) {
          for (const std::string& end : request.nodes) ++tests_of_node_[end];
        }
      }
    }
  }

  int most_tests_of_one_node() const {
    int most = 0;
    for (const auto& [node, tests] : tests_of_node_) most = std::max(most, tests);
    return most;
  }

  Faults faults;
  ModelFabric fabric{kNodes, kRails};
  std::set<int> blamed;
  std::set<int> drained;

 private:
  // By the model's truth, for all the witnesses that it should have had and not just those asked.
  void expect_no_witness_reached(int node, int rail) {
    std::set<int> witnesses{std::max(node - 1, 0), std::min(node + 1, kNodes - 1)};
    for (const auto& batch : fabric.batches) {
      for (const PairRequest& request : batch) {
        const int a = number_of(request.nodes[0]);
        const int b = number_of(request.nodes[1]);
        if (a == node || b == node) witnesses.insert(a + b - node);
      }
    }
    for (const int witness : witnesses) {
      if (witness == node || fabric.silent.contains(witness)) continue;
      EXPECT_TRUE(faults.cuts(node, witness, rail) || faults.cuts(witness, node, rail))
          << "n" << node << " reaches n" << witness;
    }
  }

  std::mt19937 random_;
  std::map<std::string, int> tests_of_node_;
};

HostList job_of(int first, int size) {
  return *HostList::parse(fmt::format("n[{}-{}]", first, first + size - 1));
}

TEST(Simulation, NoNodeThatReachesAWitnessIsDrained) {
  size_t drains = 0;
  for (unsigned seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Simulation cluster(seed);
    cluster.add_random_faults();
    cluster.run_job(job_of(0, kNodes));
    drains += cluster.drained.size();
  }
  EXPECT_GT(drains, 100);
}

TEST(Simulation, SwitchAndPathFaultsDrainNobodyWhileDaemonsAnswer) {
  Simulation cluster(1);
  for (int leaf = 0; leaf < kNodes / kLeafSize; leaf += 3) {
    cluster.faults.leaves_without_uplinks.insert({leaf, leaf % kRails});
    cluster.faults.paths.insert({leaf * kLeafSize, leaf * kLeafSize + 1});
  }
  cluster.run_job(job_of(0, kNodes));
  EXPECT_THAT(cluster.drained, testing::IsEmpty());
}

TEST(Simulation, ALoneBadNodeIsDrainedExactlyWhenTwoGoodWitnessesAnswer) {
  std::map<bool, int> runs_by_drain;
  for (unsigned seed = 1; seed <= 200; ++seed) {
    SCOPED_TRACE(seed);
    Simulation cluster(seed);
    const int size = 2 + cluster.below(3);
    const int first = cluster.below(kNodes - size);
    const int bad = first + cluster.below(size);
    const HostList job = job_of(first, size);
    const std::string name = "n" + std::to_string(bad);
    const std::string partner = judge::ring_partners(job, name).front();
    cluster.break_node(bad);

    const int silent_percent = cluster.below(100);
    int answering = 1;  // the partner
    for (const auto& witness :
         judge::choose_witnesses(name, partner, {job, cluster.fabric.nodes})) {
      if (cluster.below(100) < silent_percent) {
        cluster.fabric.silent.insert(number_of(witness));
      } else {
        ++answering;
      }
    }
    const auto findings = cluster.fabric.check(bad, job);
    const bool blamed = std::ranges::count(findings, Fault::node, &Finding::fault) > 0;
    EXPECT_EQ(blamed, answering >= 2);
    for (const Finding& finding : findings) EXPECT_EQ(finding.node, name);
    ++runs_by_drain[blamed];
  }
  EXPECT_THAT(runs_by_drain, testing::SizeIs(2));
}

TEST(Simulation, TheCapHoldsWhenManyNodesAreBad) {
  Simulation cluster(1);
  for (int i = 0; i < kNodes / 6; ++i) cluster.break_node(cluster.below(kNodes));
  cluster.run_job(job_of(0, kNodes));
  EXPECT_GT(cluster.blamed.size(), 409);
  EXPECT_EQ(cluster.drained.size(), 409);
}

TEST(Simulation, TestsForEachNodeDoNotGrowWithTheJob) {
  const auto most_tests = [](int size, bool fabric_is_cut) {
    Simulation cluster(1);
    cluster.fabric.rails = 1;
    if (fabric_is_cut) cluster.fabric.cut([](int, int, int) { return true; });
    cluster.run_job(job_of(0, size));
    return cluster.most_tests_of_one_node();
  };
  EXPECT_EQ(most_tests(2, false), 2);
  EXPECT_EQ(most_tests(kNodes, false), 2);
  for (const int size : {2, 64, kNodes}) EXPECT_LT(most_tests(size, true), 90) << size;
}

}  // namespace
}  // namespace ibguard::test
