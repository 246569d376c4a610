#!/usr/bin/env bats
# Where Slurm, a job's owner, an admin or another prolog acts at the same time as ibguard.
# shellcheck source=../helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

# before_prolog NODE COMMAND: the node's prolog first runs a shell command.
before_prolog() {
    local prolog=/usr/local/libexec/ibguard/ibguard-prolog
    printf '#!/bin/sh\ncd %s\n%s\nexec %s.real\n' "$PWD" "$2" "$prolog" >"prolog-$1"
    on "$1" "mv $prolog $prolog.real && install $PWD/prolog-$1 $prolog"
    undo_later on "$1" mv "$prolog.real" "$prolog"
}

@test "a job that its owner cancels just before the requeue stays cancelled" {
    # ibguardctld has seen the job running by the time that it calls this scontrol.
    printf '#!/bin/sh\n[ "$%s" = requeue ] && scancel "$%s"\nexec /usr/bin/scontrol "$@"\n' 1 3 |
        install /dev/stdin /usr/local/bin/scontrol
    undo_later rm /usr/local/bin/scontrol
    on n1 ip link set eth1 down
    run_job -N2 "$COUNT_START"
    job_is "$job" CANCELLED
    equals "$(job_field "$job" RestartCnt)" 0
    drained_nodes_are n1
    [ ! -e starts ]
}

@test "a sibling's slow prolog does not bring back Slurm's two-minute requeue delay" {
    before_prolog n2 '[ -e slept ] || { touch slept; sleep 5; }'
    on n1 ip link set eth1 down
    job=$(submit -N2 "$COUNT_START")
    wait_job "$job" 60
    equals "$(cat starts)" 'n[2-3]'
}

@test "a job that names the bad node is held, not broken, and its owner can release it" {
    cut_between n1 n2
    job=$(submit -w 'n[1-2]' -x n4 --require-ib "$COUNT_START")
    wait_until 60 job_is_held "$job"
    equals "$(squeue -h -j "$job" -o '%n %x')" 'n[1-2] n4'
    lab-host stop ibguardctld
    repair_fabric
    as_user scontrol release "$job"
    lab-host start ibguardctld 3>&-
    wait_job "$job"
    equals "$(cat starts)" 'n[1-2]'
}

@test "refusing the array task that has the array's own id leaves the others untouched" {
    on n3 ip link set eth1 down
    # shellcheck disable=SC2016
    array=$(submit --array=1-3 --exclusive 'echo "$SLURM_ARRAY_TASK_ID $SLURM_RESTART_COUNT" >start-$SLURM_JOB_ID-$$
        until [ -e finish ]; do sleep 0.5; done')
    all_started() { [ "$(cat start-* 2>/dev/null | wc -l)" = 3 ]; }
    wait_until 60 all_started
    touch finish
    wait_job "$array"
    equals "$(sort start-* | xargs)" '1 2 3 1'
    equals "$(cat "start-$array"-*)" '3 1'
    drained_nodes_are n3
}

@test "a heterogeneous job is requeued whole when its second component's node is bad" {
    on n2 ip link set eth1 down
    printf '#!/bin/sh\n#SBATCH -w n1\n#SBATCH hetjob\n#SBATCH -x n1\n%s\n' "$COUNT_START" >het.sh
    job=$(as_user sbatch --parsable -o het.out het.sh)
    wait_job "$job" 100
    equals "$(squeue -h -t all -j "$job" -O State:,NodeList,RestartCnt:1 | tr -d ' ' | sort | xargs)" \
        'COMPLETEDn11 COMPLETEDn31'
    equals "$(wc -l <starts)" 1
    drained_nodes_are n2
}

@test "a node that an admin drains during the prolog keeps the admin's reason" {
    before_prolog n1 '/usr/bin/scontrol update nodename=n1 state=drain reason="new fans"'
    on n1 ip link set eth1 down
    run_job "$COUNT_START"
    equals "$(cat starts)" n2
    equals "$(drain_reason n1)" 'new fans'
    on n1 ip link set eth1 up
    contains "$(on n1 ibguard patrol)" 'left alone'
    equals "$(drain_reason n1)" 'new fans'
}

@test "an ibguardctld that wakes after the prolog gave up leaves the running job alone" {
    echo 'deadline = "5s"' | write_config
    on n1 ip link set eth1 down
    kill -STOP "$(cat /run/lab-ibguardctld.pid)"
    job=$(submit -w n1 "$COUNT_START; until [ -e finish ]; do sleep 0.5; done")
    wait_until 30 test -s starts
    kill -CONT "$(cat /run/lab-ibguardctld.pid)"
    ibguard drained
    touch finish
    wait_job "$job"
    equals "$(job_field "$job" RestartCnt)" 0
    drained_nodes_are
}

@test "killing the prolog's worker or ibguardctld mid-check drains nobody and strands no job" {
    cut_between n1 n2
    job=$(submit -w 'n[1-2]' --require-ib "$COUNT_START")
    # shellcheck disable=SC2016
    on n1,n2 'until pid=$(pgrep -P "$(pgrep -n -x ibguard-prolog)" 2>/dev/null); do sleep 0.1; done; kill -KILL "$pid"'
    wait_job "$job"
    job_is "$job" COMPLETED
    contains "$(cat "$job.out")" 'not checked'

    job=$(submit -N2 --require-ib true)
    is_requeued() { [ "$(job_field "$job" RestartCnt)" = 1 ]; }
    wait_until 40 is_requeued
    kill -KILL "$(cat /run/lab-ibguardctld.pid)"
    lab-host restart ibguardctld 3>&-
    wait_job "$job" 60
    job_is "$job" COMPLETED
    drained_nodes_are
}
