#!/usr/bin/env bats
# What `ibguard mpi` says against what the ranks do. docs/mpi.md holds the table.

load ../helpers
load ../mpi-helpers

mpirun='mpirun -n 2 --map-by node'
pmi2='srun --mpi=pmi2 -K'
ucx='export OMPI_MCA_pml=ucx'

@test "Open MPI: Debian's default" { agrees tcp mpi_ring ''; }
@test "Open MPI: pml=ucx" { agrees rdma mpi_ring "$ucx"; }
@test "Open MPI: pml=ucx beside btl=tcp,self" { agrees rdma mpi_ring "$ucx OMPI_MCA_btl=tcp,self"; }
@test "Open MPI: UCX allowed but outranked" { agrees tcp mpi_ring 'export OMPI_MCA_pml=^cm'; }
@test "Open MPI: UCX allowed on any device" {
    agrees rdma mpi_ring 'export OMPI_MCA_pml= OMPI_MCA_opal_common_ucx_devices=any'
}
@test "Open MPI: UCX forced without RDMA" { agrees none mpi_ring "$ucx UCX_TLS=self,sm,tcp" 'srun -K'; }
@test "Open MPI: UCX over TCP" { agrees tcp mpi_ring "$ucx UCX_TLS=tcp,self OMPI_MCA_pml_ucx_tls=any"; }
@test "Open MPI: UCX on a missing device" { agrees none mpi_ring "$ucx UCX_NET_DEVICES=mlx5_0:1" 'srun -K'; }
@test "Open MPI: UCX on the real device" { agrees rdma mpi_ring "$ucx UCX_NET_DEVICES=rxe0:1 UCX_TLS=rc,self"; }
@test "Open MPI: openib alone" { agrees none mpi_ring 'export OMPI_MCA_btl=openib,self' 'srun -K'; }
@test "Open MPI: pml=ucx in the user's file" {
    echo 'pml = ucx' | users_file .openmpi/mca-params.conf
    agrees rdma mpi_ring ''
}
@test "Open MPI: a user's file saved with CRLF" {
    printf 'btl = tcp,self\r\n' | users_file .openmpi/mca-params.conf
    agrees none mpi_ring '' 'srun -K'
}
@test "Open MPI: a submitter's memlock of 64 KiB" { agrees rdma mpi_ring "$ucx; ulimit -S -l 64"; }
@test "Open MPI: no PMIx" { agrees none mpi_ring "$ucx" 'srun -K --mpi=none'; }
@test "Open MPI: mpirun" { agrees tcp mpi_ring '' "$mpirun"; }
@test "Open MPI: mpirun --mca" { agrees rdma mpi_ring '' "$mpirun --mca pml ucx"; }
@test "Open MPI: mpirun -x" { agrees rdma mpi_ring '' "$mpirun -x OMPI_MCA_pml=ucx"; }
@test "Open MPI: mpirun under a hard memlock of 64 KiB" {
    PATIENCE=15 agrees none mpi_ring "$ucx; ulimit -l 64" "$mpirun"
}
@test "MPICH: UCX_TLS=tcp" { agrees tcp mpi_ring_mpich 'export UCX_TLS=tcp,self' "$pmi2"; }
@test "MPICH: a netdev for a device" { agrees tcp mpi_ring_mpich 'export UCX_NET_DEVICES=eth1' "$pmi2"; }
@test "MPICH: no network transport" { agrees none mpi_ring_mpich 'export UCX_TLS=sm,self' "$pmi2"; }
@test "MPICH: ucx.conf in the working directory" { agrees tcp mpi_ring_mpich 'echo UCX_TLS=^ib >ucx.conf' "$pmi2"; }
@test "MPICH: PMIx" { agrees none mpi_ring_mpich '' 'srun --mpi=pmix'; }
@test "MPICH: its own mpirun" { agrees rdma mpi_ring_mpich '' 'mpirun.mpich -n 2 -ppn 1'; }
@test "MPICH: Open MPI's mpirun" { agrees none mpi_ring_mpich '' "$mpirun"; }
