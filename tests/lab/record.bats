#!/usr/bin/env bats
# The meter, the epilog and the record, from a real job to sacct.
# shellcheck source=record-helpers.bash
. "$BATS_TEST_DIRNAME/record-helpers.bash"

@test "TCP and RDMA jobs that share two nodes each get their own verdict, everywhere" {
    sh -c "exec timeout 60 $TAKE_UPLOAD" 3>&- &
    tcp=$(submit -w n1,n2 -N2 "$OVER_TCP srun mpi_ring 4 4")
    rdma=$(submit -w n1,n2 -N2 "$OVER_RDMA srun mpi_ring 4 4; $(upload_to head 20M)")
    fabric_is "$tcp" tcp
    fabric_is "$rdma" roce

    # They did overlap.
    (($(record_of "$rdma" .started) < $(record_of "$tcp" .ended)))
    shows "$rdma" '.bytes.outside_job > 20e6 and .bytes.rdma > 8e6 and .rails_used == 1' true
    shows "$tcp" '.bytes.tcp > 8e6 and .bytes.rdma == 0 and .rails_used == 0' true
    shows "$tcp" .program mpi_ring
    contains "$(tail -n 1 "$tcp.out")" "ibguard: job $tcp used tcp, not RDMA: "
    contains "$(tail -n 1 "$rdma.out")" "ibguard: job $rdma used roce: "
    wait_until 30 accounted_as "$tcp" ibguard:tcp
    wait_until 30 accounted_as "$rdma" ibguard:roce
}

@test "srun and salloc jobs end with one closing line" {
    run as_user sh -c "$OVER_TCP srun -N2 mpi_ring 2"
    equals "$(grep -c 'used tcp, not RDMA' <<<"$output")" 1
    run as_user salloc -N2 sh -c "$OVER_RDMA srun mpi_ring 2"
    equals "$(grep -c 'used roce' <<<"$output")" 1
}

@test "a running job is shown to its owner alone, and stopped if it keeps talking over TCP" {
    job=$(submit -N2 --ib-fallback=stop "$OVER_TCP srun mpi_ring 1 120; echo status \$?")
    wait_until 60 record_has "$job" '.state + " " + .fabric' "running tcp"
    run setpriv --reuid nobody --regid nogroup --clear-groups ibguard job "$job"
    equals "$status" 3
    contains "$output" "only its owner"

    wait_job "$job" 60
    contains "$(cat "$job.out")" "stopping this step (--ib-fallback=stop)"
    lacks "$(cat "$job.out")" "status 0"
    (($(sacct -n -P -j "$job.0" -o ElapsedRaw) <= 30))
    fabric_is "$job" tcp
}
