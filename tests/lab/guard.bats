#!/usr/bin/env bats
# The whole path of a job, and that ibguard's own failures never stop one.
# shellcheck source=helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

@test "stock MPI is recorded as tcp, and with --require-ib as roce" {
    tcp=$(submit -w 'n[1-2]' 'srun mpi_ring')
    rdma=$(submit -w 'n[3-4]' --require-ib 'srun mpi_ring')
    wait_job "$tcp"
    wait_job "$rdma"
    job_is "$tcp" COMPLETED
    job_is "$rdma" COMPLETED
    contains "$(cat "$tcp.out")" "job $tcp used tcp"
    contains "$(cat "$rdma.out")" "job $rdma used roce"
    wait_until 30 accounting_says "$tcp" tcp
    wait_until 30 accounting_says "$rdma" roce
    equals "$(as_user ibguard job "$tcp" --json | jq -r .fabric)" tcp
    equals "$(as_user ibguard job "$rdma" --json | jq -r .fabric)" roce
    drained_nodes_are
}

@test "a node whose link is down is drained, and its job reruns elsewhere within 20 s, once" {
    on n2 ip link set eth1 down
    submitted=$SECONDS
    job=$(submit -N3 "$COUNT_START")
    wait_until 60 test -s starts
    ((SECONDS - submitted <= 20))
    wait_job "$job"
    equals "$(cat starts)" 'n[1,3-4]'
    drained_nodes_are n2
    contains "$(sinfo -R)" 'ibguard: rxe0 down'
    contains "$(as_user ibguard drained)" remedy:
    equals "$(ibguard drained --json | jq -r '.nodes[] | .node + " " + .findings[0].code')" 'n2 port-down'
}

@test "without ibguardctld a job runs on a bad node, and its record arrives once it is back" {
    lab-host stop ibguardctld
    on n2 ip link set eth1 down
    run_job -w 'n[1-2]' 'srun mpi_ring'
    job_is "$job" COMPLETED
    contains "$(cat "$job.out")" 'n2 rxe0 down'
    lab-host start ibguardctld 3>&-
    wait_until 40 accounting_says "$job" tcp
    equals "$(ibguard job "$job" --json | jq -r .fabric)" tcp
    drained_nodes_are
}

@test "without ibguardd a --require-ib job runs and is recorded" {
    on all lab-host stop ibguardd
    run_job -N2 --require-ib 'srun mpi_ring'
    job_is "$job" COMPLETED
    equals "$(job_field "$job" RestartCnt)" 0
    wait_until 30 accounting_says "$job" roce
    drained_nodes_are
}

@test "with a broken config a job runs unchecked, even on a bad node" {
    echo 'mode = = "' | write_config
    on n2 ip link set eth1 down
    run_job -w 'n[1-2]' --require-ib 'srun true'
    job_is "$job" COMPLETED
    contains "$(cat "$job.out")" 'not checked: /etc/ibguard/ibguard.toml'
    drained_nodes_are
}

@test "without slurmdbd a job runs, and its verdict reaches sacct once it is back" {
    lab-host stop slurmdbd
    run_job -N2 'srun mpi_ring'
    job_is "$job" COMPLETED
    lab-host start slurmdbd 3>&-
    wait_until 90 accounting_says "$job" tcp
    drained_nodes_are
}

@test "a login node with no adapter loads the plugin and submits" {
    [ -z "$(ls /sys/class/infiniband 2>/dev/null)" ] || skip "this machine has an adapter"
    for client in sbatch salloc srun; do contains "$(as_user "$client" --help 2>&1)" --require-ib; done
    equals "$(as_user srun -w n1 --require-ib hostname 2>&1)" n1
}

@test "neither daemon runs as root" {
    equals "$(ps -o user= -p "$(cat /run/lab-ibguardctld.pid)")" slurm
    equals "$(on n1 'xargs ps -o user= -p </run/lab-ibguardd.pid')" slurm
}

@test "another libstdc++ on a user's library path stops neither the plugin nor the command" {
    for library in libstdc++.so.6 libfmt.so.{8,9,10}; do echo 'not a library' >"$library"; done
    contains "$(as_user env LD_LIBRARY_PATH="$PWD" sbatch --help)" --require-ib
    as_user env LD_LIBRARY_PATH="$PWD" ibguard --version
}

@test "an installation that was moved to another prefix runs its own programs" {
    cmake --install "$BATS_TEST_DIRNAME/../../build" --prefix "$PWD/moved" --strip >/dev/null
    contains "$(cat moved/lib/systemd/system/ibguardd.service)" "ExecStart=$PWD/moved/sbin/ibguardd"
    for program in ibguard-probe-ranks ibguard-step; do
        printf '#!/bin/sh\necho moved\n' >"moved/libexec/ibguard/$program"
    done
    equals "$(PMIX_NAMESPACE=any moved/bin/ibguard probe)" moved

    sed "$ a PlugStackConfig=$PWD/plugstack.conf" /etc/slurm/slurm.conf >slurm.conf
    echo "optional $PWD/moved/lib/ibguard/ibguard.so" >plugstack.conf
    contains "$(as_user env SLURM_CONF="$PWD/slurm.conf" salloc -N2 true 2>&1)" 'ibguard: moved'
}
