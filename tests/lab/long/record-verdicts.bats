#!/usr/bin/env bats
# Verdicts and notices for the less common shapes of job.
# shellcheck source-path=SCRIPTDIR/.. source=record-helpers.bash
. "$BATS_TEST_DIRNAME/../record-helpers.bash"

@test "one step of each kind is mixed; mpirun's ranks are seen; our probe is not the job's" {
    mixed=$(submit -w n1,n2 -N2 "$OVER_TCP srun mpi_ring 4; $OVER_RDMA srun mpi_ring 4")
    tcp=$(submit -w n3,n4 -N2 "$OVER_TCP mpirun mpi_ring 4")
    fabric_is "$mixed" mixed
    fabric_is "$tcp" tcp
    rdma=$(submit -w n1,n2 -N2 "$OVER_RDMA mpirun mpi_ring 4")
    probe=$(submit -w n3,n4 -N2 "srun ibguard probe --deep")
    fabric_is "$rdma" roce
    fabric_is "$probe" none
    output_has "$probe" PASS
}

@test "a job of two seconds that copies over IPv6" {
    undo_later on n1,n2 'ip -6 addr flush dev eth0 scope global'
    on n1 ip addr add fd77::1/64 dev eth0
    on n2 ip addr add fd77::2/64 dev eth0
    run_job -w n1,n2 -N2 "srun -N1 -w n2 $TAKE_UPLOAD & $(upload_to '[fd77::2]' 8M); wait"
    fabric_is "$job" tcp
}

@test "jobs that are cancelled or time out keep their verdicts" {
    late=$(submit -w n3,n4 -N2 -t 1 "$OVER_RDMA srun mpi_ring 2; sleep 600")
    id=$(submit -w n1,n2 -N2 "$OVER_TCP srun mpi_ring 1 600")
    wait_until 60 output_has "$id" "bulk traffic is going over TCP, not RDMA"
    as_user scancel "$id"
    fabric_is "$id" tcp
    equals "$(grep -c 'bulk traffic' "$id.out")" 1
    output_has "$id" "used tcp, not RDMA"
    wait_until 30 accounted_as "$id" ibguard:tcp

    wait_job "$late" 150
    job_is "$late" TIMEOUT
    fabric_is "$late" roce
    wait_until 30 accounted_as "$late" ibguard:roce
}

@test "a refused run and its rerun each have a record, and accounting has the rerun's" {
    on n1 ip link set eth1 down
    id=$(submit -N2 "$OVER_RDMA srun mpi_ring 2")
    wait_job "$id"
    wait_until 30 record_has "$id" .run.restarts 1
    fabric_is "$id" roce
    shows "$id" '.earlier_runs | map([.fabric, .refused]) | tojson' '[["none",true]]'
    wait_until 30 accounted_as "$id" ibguard:roce
    equals "$(ibguard report --json | jq -r '.drains[0].nodes')" n1
}

@test "a long copy by TCP and then RDMA is not stopped" {
    copy="for _ in \$(seq 20); do head -c 2M /dev/zero; sleep 1; done | socat -u - TCP:n2:7100,retry=100"
    run_job -w n1,n2 -N2 --ib-fallback=stop \
        "srun -N1 -w n2 $TAKE_UPLOAD & $copy; wait; $OVER_RDMA srun mpi_ring 1 15"
    job_is "$job" COMPLETED
    lacks "$(cat "$job.out")" stopping
    output_has "$job" "mpi_ring: 2 ranks"
}

@test "a script that forces TCP under mpirun is stopped, but not in observe mode" {
    printf '[[nodes]]\nmatch = "n[3-4]"\nmode = "observe"\n' | write_config
    stopped=$(submit -w n1,n2 -N2 --ib-fallback=stop "$OVER_TCP mpirun mpi_ring 1 100")
    observed=$(submit -w n3,n4 -N2 --ib-fallback=stop "$OVER_TCP mpirun mpi_ring 1 25")
    fabric_is "$stopped" tcp
    output_has "$stopped" "stopping this step"
    shows "$stopped" '.ended - .started <= 30' true
    fabric_is "$observed" tcp
    output_has "$observed" "mpi_ring: 2 ranks"
}

@test "a link that goes down is announced once, with its node and port" {
    id=$(submit -w n1,n2 -N2 "srun sh -c 'touch started; until [ -e enough ]; do sleep 1; done'")
    wait_until 30 test -e started
    on n2 ip link set eth1 down
    wait_until 20 output_has "$id" "link rxe0 on n2 went down"
    touch enough
    wait_until 30 record_is_complete "$id"
    equals "$(grep -c 'went down' "$id.out")" 1
    shows "$id" '.by_node[1].link_changes[0].port' rxe0
}

@test "one node and no communication are none; each array task has its own verdict" {
    single=$(submit -N1 true)
    array=$(submit -N2 --array=1-2 \
        "if [ \$SLURM_ARRAY_TASK_ID = 2 ]; then $OVER_TCP srun mpi_ring 2; else srun true; fi")
    fabric_is "$single" none
    equals "$(cat "$single.out")" ""
    fabric_is "${array}_1" none
    fabric_is "${array}_2" tcp
    wait_until 30 accounted_as "${array}_2" ibguard:tcp
    wait_until 30 accounted_as "${array}_1" ibguard:none
    equals "$(accounting_text "${array}_2")" ibguard:tcp
}
