#!/usr/bin/env bats
# Run these with LAB_CGROUP=v1 too. Without the packet counter, Soft-RoCE is judged as hardware is.
# shellcheck source-path=SCRIPTDIR/.. source=record-helpers.bash
. "$BATS_TEST_DIRNAME/../record-helpers.bash"

expected_metering() { if grep -q v1 "$SHARE/shape"; then echo sampled; else echo counted; fi; }

@test "plain TCP and RDMA jobs, and how they were measured" {
    run_job -N2 "$OVER_TCP srun mpi_ring 4 2"
    fabric_is "$job" tcp
    shows "$job" '.by_node[0].metering' "$(expected_metering)"
    run_job -N2 "$OVER_RDMA srun mpi_ring 4 2"
    fabric_is "$job" roce
    shows "$job" '.inferred == (.by_node[0].metering == "sampled")' true
    shows "$job" .rails_used 1
}

@test "a TCP job beside background RDMA traffic is tcp" {
    sent_packets() { on n1 cat /sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts; }
    traffic='timeout 60 ib_write_bw -d rxe0 -x 1 -D 25 -t 2 -s 65536 --rate_limit=0.02 --rate_limit_type=SW -F'
    on n2 "$traffic" >server.out 3>&- &
    wait_until 20 on n2 "grep -q ':4853 ' /proc/net/tcp /proc/net/tcp6"
    on n1 "$traffic n2" >client.out 3>&- &
    before=$(sent_packets)
    run_job -w n1,n2 -N2 "$OVER_TCP srun mpi_ring 4 2"
    (($(sent_packets) > before + 500))
    fabric_is "$job" tcp
    wait
}

@test "under contain_spank a job runs and ends, and its verdict is unknown" {
    needs_slurm 24.05
    undo_later on n1,n2 lab-host restart slurmd
    edit_slurm_conf 's/^SlurmdParameters=.*/&,contain_spank/'
    on n1,n2 lab-host restart slurmd
    run_job -w 'n[1-2]' 'srun mpi_ring'
    job_is "$job" COMPLETED
    fabric_is "$job" unknown
    contains "$(ibguard job "$job")" contain_spank
}
