#!/usr/bin/env bats
# The daemons and a probe, killed in the middle of a pair check. races.bats kills the prolog's worker.

load ../helpers
load ../pair-helpers

# kill_when_connected NODE STATE PID_COMMAND: the end that drives is in RTS, the other in RTR.
kill_when_connected() {
    on "$1" "until [[ \$(rdma res show qp) == *'type RC state $2'* ]]; do
        ((SECONDS < 20)) || exit 1
    done; kill -9 \$($3)"
}

ran_unharmed() {
    wait_job "$1"
    equals "$(job_state "$1") $(job_field "$1" RestartCnt)" 'COMPLETED 0'
    equals "$(drained_nodes)" ''
}

@test "killing the partner's ibguardd mid-check drains nobody" {
    delay_packets n2 400ms # so that a check takes a second or two, and still passes
    job=$(submit -w 'n[1-2]' true)
    kill_when_connected n2 RTR 'cat /run/lab-ibguardd.pid'
    ran_unharmed "$job"
}

has_queue_pairs() { on "$1" 'rdma res show qp' | grep -q 'type RC'; }
has_no_queue_pairs() { ! has_queue_pairs "$1"; }

@test "killing ibguardctld while a check fails strands no job" {
    blackhole n2-eth1
    job=$(submit -w 'n[1-2]' true)
    wait_until 30 has_queue_pairs n2
    kill -9 "$(cat /run/lab-ibguardctld.pid)"
    ran_unharmed "$job"
}

@test "killing a probe mid-check leaves no queue pair behind" {
    blackhole n2-eth1
    ibguard probe 'n[1-2]' 3>&- &
    wait_until 30 has_queue_pairs n2
    kill -9 $!
    wait_until 15 has_no_queue_pairs n1
    wait_until 15 has_no_queue_pairs n2
}
