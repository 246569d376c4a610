#!/usr/bin/env bats
# Records with awkward text, and with daemons or nodes away.
# shellcheck source-path=SCRIPTDIR/.. source=record-helpers.bash
. "$BATS_TEST_DIRNAME/../record-helpers.bash"

@test "another tool's text in the accounting field survives" {
    printf '[records]\naccounting_field = "AdminComment"\n' | write_config
    restart_daemons
    plain=$(submit -H true)
    fragile=$(submit -H true)
    scontrol update job="$plain" AdminComment=js1:abc
    scontrol update job="$fragile" AdminComment='{"GPU":1}'
    as_user scontrol release "$fragile"
    fabric_is "$fragile" none
    as_user scontrol release "$plain"
    wait_until 60 accounted_as "$plain" "js1:abc ibguard:none" AdminComment
    equals "$(accounting_text "$fragile" AdminComment)" '{"GPU":1}'
}

@test "awkward job and program names stay text" {
    name=$'="a" <b>\nc'
    cp "$(command -v mpi_ring)" "./$name"
    printf %s "$name" >name
    run_job -N2 -J "$name" "$OVER_TCP srun \"./\$(cat name)\" 4 1"
    fabric_is "$job" tcp
    shows "$job" .job_name "$name"
    contains "$(ibguard job "$job")" '="a" <b>\x0ac'
    contains "$(ibguard report --format csv)" "program,\"'=\"\"a\"\" <b>\\x0ac\",1,"
    lacks "$(ibguard report --format html)" '<b>\x0a'
    run as_user ibguard report
    contains "$output" "only admins"
}

@test "ibguardctld writes the metrics file" {
    run_job -N2 "$OVER_TCP srun mpi_ring 2"
    fabric_is "$job" tcp
    printf '[records]\nmetrics_file = "%s"\n' "$PWD/ibguard.prom" | write_config
    restart_daemons
    wait_until 10 grep -sqx 'ibguard_runs{fabric="tcp"} 1' ibguard.prom
}

@test "a node that never reports leaves a partial record" {
    id=$(submit -w n1,n2 -N2 --no-requeue "$OVER_TCP srun mpi_ring 2; touch done; sleep 600")
    wait_until 60 test -e "done"
    on n2 lab-host stop slurmd
    scontrol update node=n2 state=down reason=test
    wait_until 90 accounted_as "$id" ibguard:tcp
    shows "$id" '.state + " " + .missing_nodes' "partial n2"
}

@test "the record arrives after ibguardctld and slurmdbd were both away" {
    lab-host stop ibguardctld
    lab-host stop slurmdbd
    run_job -N2 "$OVER_TCP srun mpi_ring 2"
    job_is "$job" COMPLETED
    contains "$(cat "$job.out")" "no verdict yet"

    lab-host start ibguardctld 3>&-
    fabric_is "$job" tcp
    lab-host start slurmdbd 3>&-
    wait_until 90 accounted_as "$job" ibguard:tcp
    equals "$(drained_nodes)" ""
}
