#!/usr/bin/env bats
# What happens to nodes and jobs: the action table, the cap and the modes.
# shellcheck source=../helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

@test "jobs that Slurm cannot requeue run with a warning, or are cancelled if they need RDMA" {
    on n1,n2 ip link set eth1 down
    ordinary=$(submit -w n1 --no-requeue true)
    needy=$(submit -w n2 --no-requeue --require-ib "$COUNT_START")
    wait_job "$ordinary"
    wait_job "$needy"
    job_is "$ordinary" COMPLETED
    contains "$(cat "$ordinary.out")" 'ibguard: warning: n1 rxe0 down'
    job_is "$needy" CANCELLED
    contains "$(job_field "$needy" Comment)" 'n2 rxe0 down'
    drained_nodes_are n1 n2

    scontrol update nodename='n[1-2]' state=resume
    as_user salloc -w n1 --require-ib sh -c "$COUNT_START" &>salloc.out &
    run as_user srun -w n2 --require-ib sh -c "$COUNT_START"
    [ "$status" != 0 ]
    contains "$output" 'n2 rxe0 down'
    wait $! || true
    contains "$(cat salloc.out)" 'n1 rxe0 down'
    [ ! -e starts ]
}

@test "a cut path drains nobody, warns an ordinary job and moves a --require-ib job" {
    cut_between n1 n2
    run_job -w 'n[1-2]' 'srun true'
    job_is "$job" COMPLETED
    contains "$(cat "$job.out")" 'warning: n1-n2 rxe0'
    run_job -N2 -x n3 --require-ib "$COUNT_START"
    [[ $(cat starts) == 'n['[12]',4]' ]]
    contains " $(scontrol show hostnames "$(squeue -h -t all -j "$job" -o %x)" | xargs) " ' n3 '
    drained_nodes_are
}

@test "a fabric split in two drains nobody, and a --require-ib job moves to one side" {
    cut_between n1,n3 n2,n4
    run_job -N2 --require-ib "$COUNT_START"
    [[ $(cat starts) == 'n[1,3]' || $(cat starts) == 'n[2,4]' ]]
    drained_nodes_are
}

@test "with the whole fabric cut, ordinary jobs run and --require-ib jobs wait for the repair" {
    drop_frames iifname '{ n1-eth1, n2-eth1, n3-eth1, n4-eth1 }'
    needy=$(submit -N4 --comment=mine --require-ib "$COUNT_START")
    ordinary=$(submit -N4 true)
    wait_job "$ordinary"
    job_is "$ordinary" COMPLETED
    wait_until 40 job_is_held "$needy"
    contains "$(job_field "$needy" Comment)" 'mine [ibguard: held until this clears: n'
    contains "$(as_user ibguard drained)" "Job $needy is held"
    lab-host restart ibguardctld 3>&-
    repair_fabric
    wait_job "$needy"
    equals "$(cat starts)" 'n[1-4]'
    equals "$(job_field "$needy" Comment)" mine
    drained_nodes_are
}

@test "with every profile wrong nobody is drained, and a job is held after three moves" {
    printf '[[nodes]]\nports = 2\n' | write_config
    needy=$(submit --require-ib "$COUNT_START")
    run_job -N4 true
    job_is "$job" COMPLETED
    wait_until 90 job_is_held "$needy"
    equals "$(job_field "$needy" RestartCnt)" 4
    drained_nodes_are
    rm /etc/ibguard/ibguard.toml
    wait_job "$needy"
    equals "$(wc -l <starts)" 1
}

@test "a --require-ib job leaves all nodes without RDMA at once, and others run there in silence" {
    on n1,n2,n3 'rdma link delete rxe0 && ibguard accept'
    needy=$(submit --require-ib "$COUNT_START")
    run_job -w n1 true
    equals "$(cat "$job.out")" ''
    wait_job "$needy"
    equals "$(cat starts)" n4
    equals "$(job_field "$needy" RestartCnt)" 1
    drained_nodes_are
}

@test "four prologs that fail at once drain no more nodes than the cap" {
    on n1,n2 ip link set eth1 down
    on n3,n4 rdma link delete rxe0
    run_job -N4 --no-requeue true
    equals "$(drained_nodes | wc -w)" 2
}

@test "observe mode records what it would do, and off does nothing" {
    printf '[[nodes]]\nmatch = "n1"\nmode = "observe"\n[[nodes]]\nmatch = "n2"\nmode = "off"\n' | write_config
    on n1,n2 ip link set eth1 down
    run_job -w 'n[1-2]' --require-ib "$COUNT_START"
    equals "$(cat starts)" 'n[1-2]'
    lacks "$(cat "$job.out")" warning
    drained_nodes_are
    equals "$(sqlite3 -readonly /var/lib/ibguardctld/ibguard.db 'SELECT kind, node, observed FROM events' | xargs)" \
        'drain|n1|1 requeue|n1|1'
}
