#!/usr/bin/env bats
# Checks between jobs: bad nodes leave, and recovered ones return.
# shellcheck source=../helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

patrol() { on "$1" ibguard patrol || true; }

@test "patrol drains an idle node, and returns it after sustained passes and the site's command" {
    touch events && chmod 666 events
    write_config <<TOML
[actions]
command = ["/usr/bin/tee", "-a", "$PWD/events"]
[patrol]
passes = 2
sustained_for = "1s"
command = ["/usr/bin/test", "-e", "$PWD/healthy"]
TOML
    drop_frames iifname n2-eth1
    patrol n2
    drained_nodes_are n2
    repair_fabric
    contains "$(patrol n2)" return-command-failed
    touch healthy
    patrol n2
    drained_nodes_are n2
    sleep 1
    contains "$(patrol n2)" 'back in service'
    drained_nodes_are
    told_of_both() { [ "$(jq -r '.event + " " + .node' events | xargs)" = 'drain n2 return n2' ]; }
    wait_until 10 told_of_both
}

@test "a node drained three times in a day waits for an admin, whose resume just works" {
    printf '[patrol]\npasses = 1\nsustained_for = "1s"\n' | write_config
    for _ in 1 2 3; do
        scontrol update nodename=n1 state=resume 2>/dev/null || true
        on n1 'chmod 600 /dev/infiniband/uverbs*; ibguard patrol; chmod 666 /dev/infiniband/*'
        drained_nodes_are n1
    done
    patrol n1
    sleep 1
    patrol n1
    drained_nodes_are n1
    contains "$(ibguard drained)" 'waits for you'
    scontrol update nodename=n1 state=resume
    run_job -w n1 true
    job_is "$job" COMPLETED
    contains "$(ibguard drained)" 'no node drained'
}

@test "patrol leaves busy, maintenance, rebooting and down nodes alone" {
    job=$(submit -w 'n[1-2]' "$COUNT_START; sleep 300")
    wait_until 30 test -s starts
    scontrol create reservation reservationname=work starttime=now duration=10 nodes=n3 users=root flags=maint
    undo_later scontrol delete reservationname=work
    scontrol reboot n2
    undo_later scontrol cancel_reboot n2
    scontrol update nodename=n4 state=down reason=off
    in_maintenance() { [ "$(sinfo -h -n n3 -o %t)" = maint ]; }
    wait_until 60 in_maintenance
    on all ip link set eth1 down
    contains "$(patrol n1)" 'running jobs'
    for node in n2 n3 n4; do contains "$(patrol "$node")" 'rebooting, powered down or in maintenance'; done
    lacks "$(sinfo -R)" ibguard
}

@test "patrol drains a slow node once idle nodes confirm it, which a job's deep check does not" {
    on n2 tc qdisc add dev eth1 root netem rate 8mbit
    undo_later on n2 tc qdisc del dev eth1 root
    run_job -w 'n[1-2]' --ib-check=deep 'srun true'
    contains "$(cat "$job.out")" slow
    drained_nodes_are
    patrol n2
    drained_nodes_are n2
    contains "$(drain_reason n2)" slow
}
