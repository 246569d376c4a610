# shellcheck shell=bash
# Tests run as root on the lab's head, so Slurm's commands, nft and ibguard are at hand, as are
# `on NODE CMD` and `lab-host` (see rig/). Each starts from a reset lab, in an empty folder that
# all hosts share. The hosts' logs are in $SHARE/log/.

# shellcheck source=rig/cluster.bash
. "$SHARE/rig/cluster.bash"

# mpi_ring leaves without MPI_Finalize.
export OMPI_MCA_orte_allowed_exit_without_sync=1 PRTE_MCA_prte_allowed_exit_without_sync=1

lab_reset() {
    lab-reset 3>&-
    cd "$(mktemp -d "$SHARE/test-XXXX")" && chmod 1777 .
}

setup() {
    lab_reset
    wc -l "$SHARE"/log/*.syslog >"$SHARE/log/mark"
}

# What the hosts logged during a test that failed.
teardown() {
    [ -z "${BATS_TEST_COMPLETED:-}" ] || return 0
    sinfo -N -o '%N %t %E'
    squeue -o '%i %T %N %r'
    tail -n 20 ./*.out 2>/dev/null
    while read -r lines log; do
        [ "$log" = total ] || tail -n "+$((lines + 1))" "$log" | tail -n 15
    done <"$SHARE/log/mark"
}

as_user() { setpriv --reuid labuser --regid labuser --init-groups env HOME="$SHARE/home" USER=labuser "$@"; }

# submit [SBATCH_OPTION...] SCRIPT: prints the job's id. All its runs append to ID.out.
submit() { as_user sbatch --parsable --open-mode=append -o %j.out "${@:1:$#-1}" --wrap "${!#}"; }

job_field() { squeue -h -t all -j "$1" -O "$2:400" | sed 's/ *$//'; }
job_state() { job_field "$1" State; }
job_is() { [ "$(job_state "$1")" = "$2" ]; }
job_has_ended() { [ -z "$(squeue -h -j "$1")" ]; }
wait_job() { wait_until "${2:-90}" job_has_ended "$1"; }

# run_job [SBATCH_OPTION...] SCRIPT: waits for the job, and leaves its id in $job.
run_job() { job=$(submit "$@") && wait_job "$job"; }

drained_nodes() { sinfo -h -N -t drain -o %N | sort -u | xargs; }
drained_nodes_are() { [ "$(drained_nodes)" = "$*" ]; }
drain_reason() { sinfo -h -n "$1" -o %E; }

# contains TEXT PART, and its opposite; both say what they saw.
contains() { [[ $1 == *"$2"* ]] || { echo "'$2' is not in: $1" >&2 && false; }; }
lacks() { [[ $1 != *"$2"* ]] || { echo "'$2' is in: $1" >&2 && false; }; }
equals() { [ "$1" = "$2" ] || { echo "got '$1', expected '$2'" >&2 && false; }; }

# ibguard.toml from standard input. The daemons read it when they start.
write_config() { cat >/etc/ibguard/ibguard.toml; }
restart_daemons() { lab-host restart ibguardctld 3>&- && on all lab-host restart ibguardd; }

# undo_later COMMAND...: for faults that a reset does not know. It knows links, MTUs, rxe devices
# and their modes, nft rules, stopped daemons and ibguard.toml.
undo_later() { echo "$(printf '%q ' "$@")</dev/null" >>"$SHARE/undo"; }

needs_slurm() { dpkg --compare-versions "$(scontrol --version | cut -d' ' -f2)" ge "$1" || skip "needs Slurm $1"; }

# edit_slurm_conf SED_SCRIPT: until the next reset, and for slurmctld alone.
edit_slurm_conf() {
    local before
    before=$(mktemp -p "$SHARE")
    cp /etc/slurm/slurm.conf "$before"
    undo_later sh -c "cp $before /etc/slurm/slurm.conf && lab-host restart slurmctld"
    sed -e "$1" "$before" >/etc/slurm/slurm.conf
    lab-host restart slurmctld 3>&-
}

lower_memlock() {
    # shellcheck disable=SC2016
    local slurmd='prlimit --pid "$(cat /run/lab-slurmd.pid)"'
    undo_later on "$1" "$slurmd --memlock=unlimited"
    on "$1" "$slurmd --memlock=65536"
}

add_second_rail() { on "${1:-all}" 'lab-host add-rail 1 && lab-host first-check'; }

# drop_frames NFT_MATCH...: in the switch, whose ports are nN-eth1 and nN-eth2.
drop_frames() {
    nft add table bridge faults
    nft add chain bridge faults forward '{ type filter hook forward priority 0; }'
    nft add rule bridge faults forward "$@" drop
}
repair_fabric() { nft flush ruleset; }

# cut_between NODE[,NODE...] NODE[,NODE...]: on the first rail.
cut_between() {
    local these="{ ${1//,/-eth1, }-eth1 }" those="{ ${2//,/-eth1, }-eth1 }"
    drop_frames iifname "$these" oifname "$those"
    drop_frames iifname "$those" oifname "$these"
}

job_is_held() { [ "$(job_field "$1" Reason)" = JobHeldUser ]; }
accounting_says() { [[ $(sacct -X -n -P -j "$1" -o SystemComment) == *"ibguard:$2"* ]]; }

# A script that adds its nodes to the file `starts` each time that it starts.
# shellcheck disable=SC2016,SC2034
COUNT_START='echo "$SLURM_JOB_NODELIST" >>starts'
