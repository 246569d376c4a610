#include "snapshots.hpp"

namespace ibguard::test {
namespace {

using testing::HasSubstr;

TEST(OpenMpi, F33DebiansDefaultLeavesOnlyTcpButForOmniPath) {
  EXPECT_EQ(by_settings(Job::debian()), "tcp mpi-rdma-excluded(pml)");
  EXPECT_EQ(by_settings(Job::debian().on(kOmniPath)), "rdma");
  EXPECT_EQ(by_settings(Job::debian().user("pml", "ucx")), "rdma");
  EXPECT_EQ(by_settings(Job::debian().user("pml", "")), "rdma");
}

TEST(OpenMpi, BtlHasNoSayWhileUcxWins) {
  EXPECT_EQ(by_settings(Job::open_mpi4().site("btl", "self")), "rdma");
  EXPECT_EQ(by_settings(Job::open_mpi5().user("btl", "self,vader,tcp")), "rdma");
}

TEST(OpenMpi, UcxRanksBelowTcpOnOtherDrivers) {
  const Job job = Job::open_mpi5().on(kSoftRoce);
  EXPECT_EQ(by_settings(job), "tcp mpi-ucx-outranked(Open MPI)");
  EXPECT_EQ(by_settings(job.site("pml_ucx_devices", "any")), "rdma");
  EXPECT_EQ(by_settings(job.user("pml", "ucx")), "rdma");
}

TEST(OpenMpi, F30BtlLeavesInfinibandOut) {
  const Job job = Job::open_mpi4().without("pml_ucx").site("btl_openib_allow_ib", "true");
  EXPECT_EQ(by_settings(job), "rdma");
  EXPECT_EQ(by_settings(job.site("btl", "tcp,self,vader")), "tcp mpi-rdma-excluded(btl)");
  EXPECT_EQ(by_settings(job.site("btl", "mx,self,sm")), "none mpi-setting-invalid(btl)");
}

TEST(OpenMpi, F31OpenibReachesNobody) {
  EXPECT_EQ(by_settings(Job::debian().on(kSoftRoce).user("btl", "openib,self")),
            "none mpi-transport-unusable(OMPI_MCA_btl) mpi-rdma-excluded(pml)");
  EXPECT_EQ(by_settings(Job::debian().on(kMellanoxRoce).user("btl", "openib,self")), "unknown");
}

TEST(OpenMpi, F34WithoutUcxOpenibNeedsLeave) {
  EXPECT_EQ(by_settings(Job::open_mpi4().without("pml_ucx")),
            "tcp mpi-rdma-excluded(Open MPI's default)");
  EXPECT_EQ(by_settings(Job::open_mpi5().without("pml_ucx")),
            "tcp mpi-built-without-rdma(Open MPI 5.0.8)");
  EXPECT_EQ(by_settings(Job::open_mpi5().without("pml_ucx").site("btl", "self")),
            "none mpi-built-without-rdma(Open MPI 5.0.8)");
}

TEST(OpenMpi, F38ForcedUcxWithdrawsWithoutRdma) {
  const Job job = Job::open_mpi4().user("pml", "ucx").user("UCX_TLS", "self,sm,tcp");
  EXPECT_EQ(by_settings(job), "none mpi-rdma-excluded(UCX_TLS)");
  EXPECT_EQ(by_settings(job.user("pml_ucx_tls", "any")), "tcp mpi-rdma-excluded(UCX_TLS)");
}

TEST(OpenMpi, SlipsInAListAreNamed) {
  for (const char* value :
       {"tcp,self\r", "\"tcp,self\"", "tcp,self # note", "tcp, self", "self,sm,tcp", "^tcp,^ofi"}) {
    EXPECT_EQ(by_settings(Job::open_mpi4().site("btl", value)), "none mpi-setting-invalid(btl)")
        << value;
  }
  EXPECT_EQ(by_settings(Job::open_mpi5().site("btl", "^openib")), "rdma");
}

TEST(OpenMpi, SaysNothingWhereItCannotBeSure) {
  Job with_libfabric = Job::open_mpi5().on(kSoftRoce);
  with_libfabric.library->components.insert("mtl_ofi");
  EXPECT_EQ(by_settings(with_libfabric), "unknown");
  EXPECT_EQ(by_settings(Job::debian().user("pml_ucx_priority", "9")), "unknown");
  Job unread = Job::debian();
  unread.doubts = {"too large"};
  EXPECT_EQ(by_settings(unread), "unknown mpi-unchecked(solver)");
}

TEST(Ucx, F35BuiltWithoutVerbs) {
  Job job = Job::mpich();
  job.ucx->has_verbs = false;
  EXPECT_EQ(by_settings(job), "tcp mpi-built-without-rdma(UCX)");
}

TEST(Ucx, ReadsTransportLists) {
  for (const char* value : {"all", "ib", "rc,sm,self", "dc_x", "^tcp", "^rc", "\\ud_verbs"}) {
    EXPECT_EQ(by_settings(Job::mpich().user("UCX_TLS", value)), "rdma") << value;
  }
  for (const char* value : {"tcp,sm", "^ib", "^rc,ud,dc"}) {
    EXPECT_EQ(by_settings(Job::mpich().user("UCX_TLS", value)), "tcp mpi-rdma-excluded(UCX_TLS)")
        << value;
  }
  EXPECT_EQ(by_settings(Job::mpich().on(kSoftRoce).user("UCX_TLS", "dc,sm")),
            "none mpi-rdma-excluded(UCX_TLS)");
}

TEST(Ucx, F32F39F40DevicesThatAreNoRdmaPort) {
  const std::string cause = " mpi-device-unknown(UCX_NET_DEVICES)";
  EXPECT_EQ(by_settings(Job::mpich().user("UCX_NET_DEVICES", "ib0")), "tcp" + cause);
  EXPECT_EQ(by_settings(Job::mpich().user("UCX_NET_DEVICES", "mlx5_bond_0:1")), "none" + cause);
  EXPECT_EQ(by_settings(Job::open_mpi4().user("UCX_NET_DEVICES", "mlx5_0:2")), "tcp" + cause);
  EXPECT_EQ(by_settings(Job::mpich().user("UCX_NET_DEVICES", "mlx5_9:1,mlx5_0:1")), "rdma");

  Job bare = Job::mpich().user("UCX_NET_DEVICES", "mlx5_0");
  EXPECT_EQ(by_settings(bare), "none" + cause);
  bare.ucx->is_recent = true;
  EXPECT_EQ(by_settings(bare), "unknown");

  Job storage = Job::mpich().user("UCX_NET_DEVICES", "mlx5_1:1");
  storage.other_adapters = {"mlx5_1"};
  EXPECT_EQ(by_settings(storage), "unknown");
}

TEST(Mpich, NemesisHasOnlyTcp) {
  EXPECT_EQ(by_settings(Job::mpich("ch3:nemesis")), "tcp mpi-built-without-rdma(MPICH 4.0.2)");
}

TEST(Libfabric, F44ProvidersThatAreNotRdmaHere) {
  EXPECT_EQ(by_settings(Job::intel_mpi().user("FI_PROVIDER", "Sockets")),
            "tcp mpi-rdma-excluded(FI_PROVIDER)");
  EXPECT_EQ(by_settings(Job::intel_mpi().user("FI_PROVIDER", "psm")),
            "none mpi-transport-unusable(FI_PROVIDER)");
  EXPECT_EQ(by_settings(Job::mpich("ch4:ofi").user("FI_PROVIDER", "tcp;ofi_rxm")),
            "tcp mpi-rdma-excluded(FI_PROVIDER)");
  EXPECT_EQ(by_settings(Job::intel_mpi().user("FI_PROVIDER", "mlx").user("UCX_TLS", "tcp")),
            "tcp mpi-rdma-excluded(UCX_TLS)");
  EXPECT_EQ(by_settings(Job::intel_mpi().user("FI_PROVIDER", "tcp,verbs")), "unknown");
  EXPECT_EQ(by_settings(Job::intel_mpi().user("FI_PROVIDER", "^tcp")), "unknown");
}

constexpr const char* kNcclSilent = "unknown mpi-unchecked(solver)";

TEST(Nccl, F42Disabled) {
  Job job = Job::nccl_program().user("NCCL_IB_DISABLE", "1");
  EXPECT_EQ(by_settings(job), "tcp mpi-rdma-excluded(NCCL_IB_DISABLE)");
  EXPECT_EQ(by_settings(job.user("NCCL_IB_DISABLE", "true")), kNcclSilent);
  job.nccl_plugin = true;
  EXPECT_EQ(by_settings(job), kNcclSilent);
  EXPECT_EQ(by_settings(job.user("NCCL_NET", "socket")), "tcp mpi-rdma-excluded(NCCL_NET)");
}

TEST(Nccl, HcaListIsCheckedAgainstThePorts) {
  for (const char* value : {"mlx5", "=mlx5_0", "mlx5_0:1", "^mlx5_3", "mlx4,mlx5_0"}) {
    EXPECT_EQ(by_settings(Job::nccl_program().user("NCCL_IB_HCA", value)), kNcclSilent) << value;
  }
  for (const char* value : {"=mlx5", "mlx5_0:2", "^mlx5", "^=mlx5_0", "mlx5_1"}) {
    EXPECT_EQ(by_settings(Job::nccl_program().user("NCCL_IB_HCA", value)),
              "tcp mpi-device-unknown(NCCL_IB_HCA)")
        << value;
  }
}

TEST(Nccl, GidIndexIsCheckedAgainstTheTable) {
  Job job = Job::nccl_program().on(kMellanoxRoce).user("NCCL_IB_GID_INDEX", "3");
  job.nccl_gids["mlx5_0"] = "0000:0000:0000:0000:0000:ffff:0a00:0001";
  EXPECT_EQ(by_settings(job), kNcclSilent);
  job.nccl_gids["mlx5_0"] = "0000:0000:0000:0000:0000:0000:0000:0000";
  EXPECT_EQ(by_settings(job), "none mpi-gid-unusable(NCCL_IB_GID_INDEX)");
  job.nccl_gids["mlx5_0"] = "fe80:0000:0000:0000:0202:c9ff:fe00:0001";
  EXPECT_EQ(judge::assess_by_settings(job).findings.back().severity, Severity::note);
}

TEST(Launcher, F46PluginAndLibraryMustAgree) {
  EXPECT_EQ(by_settings(Job::open_mpi5().under("none")), "none mpi-launcher-mismatch(--mpi=none)");
  EXPECT_EQ(by_settings(Job::open_mpi4().under("pmi2")), "none mpi-launcher-mismatch(--mpi=pmi2)");
  EXPECT_EQ(by_settings(Job::mpich().under("pmix_v4")),
            "none mpi-launcher-mismatch(--mpi=pmix_v4)");
  EXPECT_EQ(by_settings(Job::open_mpi5().under("pmix_v4")), "rdma");
  EXPECT_EQ(by_settings(Job::mpich().under("pmi2")), "rdma");

  Job with_slurms_pmi = Job::open_mpi4().under("pmi2");
  with_slurms_pmi.library->components.insert("pmix_s2");
  EXPECT_EQ(by_settings(with_slurms_pmi), "rdma");
  Job one_task = Job::mpich().under("pmix");
  one_task.launch.tasks = 1;
  EXPECT_EQ(by_settings(one_task), "rdma");
}

TEST(Launcher, F36AnotherMpisMpirun) {
  Job job = Job::mpich();
  job.launch = {.mpirun = "/usr/bin/orterun", .mpirun_family = MpiFamily::open_mpi};
  EXPECT_EQ(by_settings(job), "none mpi-launcher-mismatch(mpirun)");
  job.launch.mpirun_family = MpiFamily::mpich;
  EXPECT_EQ(by_settings(job), "rdma");
}

TEST(LoginNode, NotesTheSettingsButNotTheDevices) {
  Job job = Job::debian().user("UCX_NET_DEVICES", "mlx5_0:1");
  job.ports.clear();
  const auto findings = judge::findings_without_ports(job);
  EXPECT_EQ(outcome({Transport::tcp, findings}),
            "tcp mpi-no-port(this host) mpi-rdma-excluded(pml)");
  EXPECT_EQ(verdict_of(findings), Verdict::unknown);
}

TEST(Memlock, F26F28MattersOnlyOnRdma) {
  Job job = Job::open_mpi4();
  job.memlock_bytes = job.hard_memlock_bytes = 65536;
  EXPECT_EQ(by_settings(job), "none mpi-memlock(memlock)");
  EXPECT_THAT(judge::assess_by_settings(job).findings[0].found, HasSubstr("hard limit of 64 KiB"));
  EXPECT_EQ(by_settings(job.site("pml", "ob1")), "tcp mpi-rdma-excluded(pml)");
}

}  // namespace
}  // namespace ibguard::test
