#!/usr/bin/env bats
# The pre-flight, through real jobs. long/mpi-matrix.bats and long/mpi-faults.bats go further.
# shellcheck disable=SC2016,SC2154

load helpers
load mpi-helpers

@test "--require-ib repairs the site's default and a submitter's memlock of 64 KiB" {
    ulimit -S -l 64
    mpi_job --require-ib -n4 'srun mpi_ring 2'
    equals "$measured" rdma
    equals "$(wc -l <<<"$said")" 1
    contains "$said" 'OMPI_MCA_pml=ucx (over pml = ^ucx in /etc/openmpi/'
}

@test "the repair reaches mpirun's ranks on both nodes, and no script" {
    mpi_job --require-ib 'srun sh -c "echo TLS=\${UCX_TLS-unset}"; mpirun -n 2 --map-by node mpi_ring 2'
    equals "$measured" rdma
    equals "$(grep -c TLS=unset <<<"$out")" 2
    contains "$said" 'sh is unchecked'
    contains "$said" "--require-ib set OMPI_MCA_pml='' (over pml = ^ucx"
}

@test "story 1: without a provider library the step stops, and ends on every node" {
    provider=$(echo /usr/lib/*/libibverbs/librxe-rdmav*.so)
    undo_later on n2 "mv $provider.away $provider"
    # After the prolog, which would have drained the node.
    job=$(submit -w 'n[1-2]' --require-ib 'touch started; until [ -e go ]; do sleep 0.2; done; srun mpi_ring; echo status=$?')
    wait_until 60 test -e started
    on n2 "mv $provider $provider.away"
    touch go
    wait_job "$job"
    contains "$(<"$job.out")" 'stopped by --require-ib on n2: libibverbs finds no usable adapter'
    lacks "$(<"$job.out")" status=0
    drained_nodes_are
}

@test "stories 2, 3 and 5: a user's own setting is named, not overridden" {
    printf '# from an old wiki page\nbtl = tcp,self\n' | users_file .openmpi/mca-params.conf
    mpi_job --require-ib 'srun mpi_ring
OMPI_MCA_btl=openib,self srun mpi_ring
OMPI_MCA_btl= UCX_NET_DEVICES=mlx5_0:1 srun mpi_ring'
    equals "$measured" none
    equals "$(wc -l <<<"$said")" 9
    contains "$said" "btl = tcp,self in $SHARE/home/.openmpi/mca-params.conf:2"
    contains "$said" 'OMPI_MCA_btl=openib,self in the environment'
    contains "$said" 'UCX_NET_DEVICES=mlx5_0:1 in the environment, expected rxe0:1'
    drained_nodes_are
}

@test "story 4: the wrong launcher is caught before it runs, and a small memlock is named" {
    mpi_job --require-ib 'srun --mpi=pmix mpi_ring_mpich
timeout 40 mpirun -n 2 --map-by node mpi_ring_mpich
(ulimit -l 64; ibguard mpi -- mpi_ring_mpich)'
    lacks "$out" 'mpi_ring: '
    contains "$said" 'fix: srun --mpi=pmi2'
    contains "$said" "is another MPI's"
    contains "$out" 'a hard limit of 64 KiB'
}

@test "ibguard mpi agrees with the traffic, and an ordinary job on TCP gets one warning" {
    agrees rdma mpi_ring_mpich '' 'srun --mpi=pmi2'
    agrees tcp mpi_ring ''
    equals "$(wc -l <<<"$said")" 3
}
