#include <gmock/gmock.h>

#include "slurm/conf.hpp"
#include "slurm/jobs.hpp"
#include "slurm/nodes.hpp"
#include "support/temporary_directory.hpp"

namespace ibguard::slurm {
namespace {

using testing::ElementsAre;

TEST(SlurmConf, FindsControllersAndNodeAddressesThroughIncludes) {
  const test::TemporaryDirectory folder;
  folder.write("lab/nodes.conf",
               "NodeName=DEFAULT CPUs=4\n"
               "nodename=gpu[01-02] NodeHostname=host[7-8] \\\n  NodeAddr=192.0.2.[1-2] # rack\n"
               "NodeName=cpu1 Reason=\"a b\"\n");
  const auto conf = read_conf(folder.write(
      "slurm.conf",
      "ClusterName=Lab\r\nSlurmctldHost = a(192.0.2.9)\r\nSlurmctldHost=b\r\n#SlurmUser=x\r\n"
      "SlurmUser=slurm\r\nAuthInfo=ttl=60,socket=/run/m.sock\r\nInclude %c/*.conf\r\n"));
  ASSERT_TRUE(conf) << conf.error().message;
  EXPECT_THAT(conf->controllers, ElementsAre("192.0.2.9", "b"));
  EXPECT_EQ(conf->slurm_user, "slurm");
  EXPECT_EQ(conf->munge_socket, "/run/m.sock");
  EXPECT_THAT(conf->nodes.expand(), ElementsAre("gpu01", "gpu02", "cpu1"));
  EXPECT_EQ(conf->address_of("gpu02"), "192.0.2.2");
  EXPECT_EQ(conf->address_of("cpu1"), "cpu1");
  EXPECT_EQ(conf->node_on_host("host7.example.org"), "gpu01");
  EXPECT_EQ(conf->node_on_host("login"), std::nullopt);
}

TEST(SlurmConf, RefusesAFileThatIncludesItself) {
  const test::TemporaryDirectory folder;
  EXPECT_THAT(read_conf(folder.write("slurm.conf", "Include slurm.conf\n")).error().message,
              testing::HasSubstr("nested too deeply"));
}

TEST(Sinfo, JoinsANodesPartitionsAndReadsItsFlags) {
  const auto nodes = parse_nodes(
      "n1|a|idle+drain|fan | psu|\nn1|b|idle+drain|fan | psu|\n"
      "n2|a|mixed+reboot_requested|none|\nn3|a|idle+completing|none|\n");
  ASSERT_EQ(nodes.size(), 3);
  EXPECT_THAT(nodes[0].partitions, ElementsAre("a", "b"));
  EXPECT_EQ(nodes[0].reason, "fan | psu");
  EXPECT_TRUE(nodes[0].idle && nodes[0].drained && nodes[0].out_of_service);
  EXPECT_TRUE(nodes[1].in_transition && !nodes[1].out_of_service);
  EXPECT_FALSE(nodes[2].idle);
}

TEST(Squeue, NamesEachTaskAndComponentAlone) {
  const JobsById jobs = parse_jobs(
      "7 |7 |2 |0 |N/A |RUNNING |10 |0 |1 |1 |1 |None |a | |\n"
      "9 |9 |N/A |8 |1 |PENDING |10 |1 |1 |1 |2-4 |BeginTime |a,b |n[1-2] |\n"
      "10 |10 |N/A |0 |N/A |RUNNING |10 |0 |1 |0 |1 |None |a | |\n");
  EXPECT_EQ(jobs.at(7).handle, "7_2");
  EXPECT_EQ(jobs.at(7).whole_handle, "7_2");
  EXPECT_EQ(jobs.at(9).handle, "8+1");
  EXPECT_EQ(jobs.at(9).whole_handle, "8");
  EXPECT_EQ(jobs.at(9).node_count, 2);
  EXPECT_TRUE(jobs.at(9).required.contains("n2"));
  EXPECT_TRUE(jobs.at(9).can_requeue);
  EXPECT_FALSE(jobs.at(10).can_requeue);
}

}  // namespace
}  // namespace ibguard::slurm
