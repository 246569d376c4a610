#pragma once

#include <array>

#include "model/finding.hpp"

namespace ibguard::findings {

inline constexpr FindingKind kMpiRdmaExcluded{
    "mpi-rdma-excluded",
    Severity::warn,
    Fault::site,
    "leaves RDMA out",
    "A setting of Open MPI, UCX, libfabric or NCCL rules out the transports that would use RDMA.",
    "Remove the setting. `--require-ib` overrides it if it is the site's."};

inline constexpr FindingKind kMpiUcxOutranked{
    "mpi-ucx-outranked",
    Severity::warn,
    Fault::site,
    "ranks UCX below TCP on this adapter",
    "Open MPI prefers UCX only on adapters whose driver matches `pml_ucx_devices`.",
    "export OMPI_MCA_pml_ucx_devices=any"};

inline constexpr FindingKind kMpiTransportUnusable{
    "mpi-transport-unusable",
    Severity::warn,
    Fault::user,
    "forces a transport that cannot use this node's adapter",
    "A setting names an RDMA transport, such as Open MPI's openib, that does not work here.",
    "Remove the setting."};

inline constexpr FindingKind kMpiSettingInvalid{
    "mpi-setting-invalid",
    Severity::fail,
    Fault::user,
    "is not a list that this Open MPI accepts",
    "The list names a component that is not installed, or has a `^` after its start. Quotes, a "
    "carriage return and a comment after the value all count as part of it.",
    "Correct or remove the setting."};

inline constexpr FindingKind kMpiDeviceUnknown{
    "mpi-device-unknown",
    Severity::warn,
    Fault::user,
    "names no RDMA port of this node",
    "`UCX_NET_DEVICES` or `NCCL_IB_HCA` selects no working port. To UCX a name such as `ib0` "
    "means TCP.",
    "Remove the setting, or name one of the node's ports."};

inline constexpr FindingKind kMpiGidUnusable{
    "mpi-gid-unusable",
    Severity::warn,
    Fault::user,
    "names a GID that cannot reach the peers",
    "`NCCL_IB_GID_INDEX` points at an empty entry of a RoCE port's table. A link-local entry, "
    "which no router passes, is a note.",
    "Remove the setting: NCCL chooses a GID by itself since 2.21."};

inline constexpr FindingKind kMpiBuiltWithoutRdma{
    "mpi-built-without-rdma",
    Severity::warn,
    Fault::site,
    "was built without a transport for this adapter",
    "The MPI library has no RDMA component that works here, or its UCX has no verbs module.",
    "Use an MPI that was built with UCX, and a UCX that was built with verbs."};

inline constexpr FindingKind kMpiStalePlugin{
    "mpi-stale-plugin",
    Severity::warn,
    Fault::site,
    "cannot be loaded",
    "A component in Open MPI's folder lacks a symbol or a library. It is often left from another "
    "release. It is a note if RDMA works without it.",
    "Remove the file, or install Open MPI again into an empty prefix."};

inline constexpr FindingKind kMpiMemlock{
    "mpi-memlock",
    Severity::fail,
    Fault::site,
    "is too small to register memory",
    "RDMA pins its buffers. Under a small limit MPI fails to start or hangs.",
    "Set LimitMEMLOCK=infinity for slurmd, or outside a job raise memlock in limits.conf."};

inline constexpr FindingKind kMpiLauncherMismatch{
    "mpi-launcher-mismatch",
    Severity::fail,
    Fault::user,
    "cannot start this library's ranks as one job",
    "srun's `--mpi` plugin, or the mpirun in use, speaks another protocol than the program's MPI. "
    "Each task then aborts, or runs alone as rank 0 of 1.",
    "Choose the plugin with `srun --mpi=`, or use the library's own mpirun."};

inline constexpr FindingKind kMpiVerbsUnusable{
    "mpi-verbs-unusable",
    Severity::fail,
    Fault::site,
    "finds no usable adapter, although a port is active",
    "In the job's environment libibverbs lists no device, or cannot open one.",
    "Install the adapter's provider library to match the kernel's driver, and look for another "
    "libibverbs on LD_LIBRARY_PATH."};

inline constexpr FindingKind kMpiNoRdma{
    "mpi-no-rdma",
    Severity::warn,
    Fault::site,
    "started without opening an RDMA adapter",
    "The probe initialised the library, which chose no RDMA transport. No setting explains it.",
    "Run the program with UCX_LOG_LEVEL=info and OMPI_MCA_pml_base_verbose=10."};

inline constexpr FindingKind kMpiNoPort{
    "mpi-no-port",
    Severity::unknown,
    Fault::site,
    "has no working RDMA port",
    "`ibguard mpi` ran on a host, such as a login node, where no MPI can use RDMA.",
    "Run it on a compute node: `srun ibguard mpi`."};

inline constexpr FindingKind kMpiUnchecked{
    "mpi-unchecked",
    Severity::unknown,
    Fault::ibguard,
    "is unchecked",
    "The program is a script, a container or shows no MPI library, or the probe gave no answer. "
    "The step runs.",
    "The job's measured traffic still gives its verdict: see `ibguard job`."};

inline constexpr FindingKind kMpiRepaired{
    "mpi-repaired",
    Severity::note,
    Fault::site,
    "changed the settings",
    "`--require-ib` overrode a site default, or forbade falling back to TCP.",
    "None is needed."};

inline constexpr std::array kMpiFindings = {
    &kMpiRdmaExcluded,  &kMpiUcxOutranked,     &kMpiTransportUnusable, &kMpiSettingInvalid,
    &kMpiDeviceUnknown, &kMpiGidUnusable,      &kMpiBuiltWithoutRdma,  &kMpiStalePlugin,
    &kMpiMemlock,       &kMpiLauncherMismatch, &kMpiVerbsUnusable,     &kMpiNoRdma,
    &kMpiNoPort,        &kMpiUnchecked,        &kMpiRepaired};

}  // namespace ibguard::findings
