#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "judge/mpi/assessment.hpp"
#include "model/mpi.hpp"

// Libraries and nodes that we do not have, as the judge sees them.
namespace ibguard::test {

inline const ComputePort kMellanox{"mlx5_0", 1, "mlx5_0", RdmaFabric::infiniband, 200, "mlx5_core"};
inline const ComputePort kMellanoxRoce{"mlx5_0", 1, "mlx5_0", RdmaFabric::roce, 100, "mlx5_core"};
inline const ComputePort kOmniPath{"hfi1_0", 1, "hfi1_0", RdmaFabric::rdma, 100, "hfi1"};
inline const ComputePort kSoftRoce{"rxe0", 1, "rxe0", RdmaFabric::roce, 2.5};

class Job : public MpiSnapshot {
 public:
  static Job with(MpiLibrary mpi) {
    Job job;
    job.program = "solver";
    job.library = std::move(mpi);
    job.ucx = UcxLibrary{"/usr/lib/libucs.so.0"};
    job.ports = {kMellanox};
    job.netdevs = {"lo", "eth0", "ib0"};
    return job;
  }
  static Job open_mpi4() {
    return with({MpiFamily::open_mpi,
                 "Open MPI 4.1.4",
                 {4, 1, 4},
                 "/usr/lib/libmpi.so.40",
                 {"pml_ucx", "pml_ob1", "pml_cm", "mtl_psm2", "btl_self", "btl_vader", "btl_sm",
                  "btl_tcp", "btl_openib", "pmix_ext3x"}});
  }
  static Job open_mpi5() {
    return with({MpiFamily::open_mpi,
                 "Open MPI 5.0.8",
                 {5, 0, 8},
                 "/opt/lib/libmpi.so.40",
                 {"pml_ucx", "pml_ob1", "pml_cm", "btl_self", "btl_sm", "btl_tcp"}});
  }
  static Job mpich(std::string device = "ch4:ucx") {
    return with(
        {MpiFamily::mpich, "MPICH 4.0.2", {4, 0, 2}, "/lib/libmpich.so.12", {}, std::move(device)});
  }
  static Job intel_mpi() { return with({MpiFamily::intel_mpi, "Intel MPI"}); }
  static Job nccl_program() {
    Job job = with({});
    job.library.reset();
    job.nccl = NcclUse::linked;
    return job;
  }
  static Job debian() {
    return open_mpi4().site("pml", "^ucx").site("btl", "^uct,openib,ofi").site("mtl", "^ofi");
  }

  // A name in lower case is one of Open MPI's.
  Job set(const std::string& name, std::string value, Origin origin) const {
    Job job = *this;
    const std::string variable = name[0] >= 'a' ? "OMPI_MCA_" + name : name;
    job.settings[variable] = {origin == Origin::environment ? variable : name, std::move(value),
                              origin, "site.conf:7"};
    return job;
  }
  Job site(const std::string& name, std::string value) const {
    return set(name, std::move(value), Origin::site_file);
  }
  Job user(const std::string& name, std::string value) const {
    return set(name, std::move(value), Origin::environment);
  }
  Job on(const ComputePort& port) const {
    Job job = *this;
    job.ports = {port};
    return job;
  }
  Job without(const std::string& component) const {
    Job job = *this;
    job.library->components.erase(component);
    return job;
  }
  Job under(std::string slurm_plugin) const {
    Job job = *this;
    job.launch = {std::move(slurm_plugin), 4};
    return job;
  }
};

// "tcp mpi-rdma-excluded(pml)"
inline std::string outcome(const judge::Assessment& assessment) {
  std::string text(name_of(assessment.transport));
  for (const Finding& finding : assessment.findings)
    text += " " + finding.code + "(" + finding.subject + ")";
  return text;
}

inline std::string by_settings(const MpiSnapshot& job) {
  return outcome(judge::assess_by_settings(job));
}

}  // namespace ibguard::test
