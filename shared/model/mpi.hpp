#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/compute_port.hpp"

namespace ibguard {

using Environment = std::map<std::string, std::string>;

// How ranks on different nodes talk. `none`: they cannot.
enum class Transport { rdma, tcp, none, unknown };
IBGUARD_ENUM_NAMES(Transport, "rdma", "tcp", "none", "unknown")

// A locked file is a site's file that not even the environment overrides.
enum class Origin { site_file, locked_file, user_file, environment, command_line, repair };
IBGUARD_ENUM_NAMES(Origin, "site file", "locked site file", "user file", "environment",
                   "command line", "repair")

struct Setting {
  std::string name;  // as it was written
  std::string value;
  Origin origin = Origin::environment;
  std::string place;  // "FILE:LINE"

  bool is_users() const {
    return origin == Origin::user_file || origin == Origin::environment ||
           origin == Origin::command_line;
  }
  bool operator==(const Setting&) const = default;
};
IBGUARD_DECLARE_JSON(Setting);

// "pml = ^ucx in /etc/openmpi/openmpi-mca-params.conf:78"
std::string describe(const Setting& setting);

// The effective settings, each under the variable that would set it: "OMPI_MCA_pml", "UCX_TLS".
using Settings = std::map<std::string, Setting>;

inline constexpr std::string_view kMcaPrefix = "OMPI_MCA_";

enum class MpiFamily { open_mpi, mpich, intel_mpi, other };

struct MpiLibrary {
  MpiFamily family = MpiFamily::other;
  std::string name;  // "Open MPI 4.1.4"
  std::vector<int> version;
  std::string path;
  std::set<std::string> components;  // Open MPI's, as "pml_ucx"; empty if they were not found
  std::string device;                // MPICH's, as "ch4:ucx"
  bool links_rdma_library = false;   // MPICH's way to verbs, PSM or libfabric
  bool links_pmi_library = false;    // MPICH's way to PMIx or to Slurm's own PMI
};

struct UcxLibrary {
  std::string path;
  bool has_verbs = true;
  bool is_recent = false;  // 1.17 or later
};

enum class NcclUse { none, likely, linked };

struct Launch {
  std::string slurm_plugin;  // "pmix_v4", "pmi2", "none"; empty unless srun starts the ranks
  std::uint32_t tasks = 1;
  std::string mpirun;  // its path, if it starts the ranks
  MpiFamily mpirun_family = MpiFamily::other;
};

// All that decides which transport a program's ranks on this node will use.
struct MpiSnapshot {
  std::string program;  // without its folder
  std::optional<MpiLibrary> library;
  std::optional<UcxLibrary> ucx;
  NcclUse nccl = NcclUse::none;
  bool nccl_plugin = false;
  Launch launch;
  Settings settings;
  std::vector<std::string> doubts;  // why `settings` may be incomplete

  std::vector<ComputePort> ports;
  std::set<std::string> other_adapters;  // RDMA devices without a compute port
  std::set<std::string> netdevs;
  std::map<std::string, std::string> nccl_gids;  // at NCCL_IB_GID_INDEX, by port name
  std::optional<std::uint64_t> memlock_bytes;    // absent if unlimited
  std::optional<std::uint64_t> hard_memlock_bytes;

  const Setting* find(std::string_view variable) const;
  const Setting* find_mca(std::string_view parameter) const;
};

// `lost`: it hung, crashed or never ran.
enum class ProbeEnd { initialised, refused, lost };
IBGUARD_ENUM_NAMES(ProbeEnd, "initialised", "refused", "lost")

// What came of initialising the library in a child.
struct ProbeReport {
  ProbeEnd end = ProbeEnd::lost;
  std::string detail;  // the library's complaint, or how the probe was lost
  std::string stale_plugin;
  bool holds_adapter = false;
  std::string pml;
  bool openib = false;
  std::optional<std::vector<std::string>> ucx_resources;  // "rc_verbs/mlx5_0:1"
};
IBGUARD_DECLARE_JSON(ProbeReport);

}  // namespace ibguard
