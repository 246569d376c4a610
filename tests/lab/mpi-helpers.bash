# shellcheck shell=bash
# Two-node MPI jobs, judged by the adapter's own packet counter rather than by ibguard.

# mpi_job [SBATCH_OPTION...] SCRIPT: leaves the output in $out, ibguard's lines before launch in
# $said, and in $measured what the ranks did: rdma, tcp, or none if they never ran as one job.
mpi_job() {
    local counter=/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts
    printf '%s\n' '#!/bin/bash' "before=\$(<$counter)" "${!#}" \
        "echo status=\$? packets=\$((\$(<$counter) - before))" >job.sh
    job=$(as_user sbatch --parsable -w 'n[1-2]' -o %j.out "${@:1:$#-1}" job.sh)
    wait_job "$job"
    out=$(<"$job.out")
    said=$(sed '/^status=/,$d' <<<"$out" | grep -E 'ibguard: (--require-ib|found:|fix:|.* on n[0-9]:|.* unchecked)' || true)
    measured=none
    if [[ $out == *'mpi_ring: '[2-9]' ranks'* ]]; then
        # 2 MiB is 512 packets.
        if [ "$(sed -n 's/^status=.* packets=//p' <<<"$out")" -gt 400 ]; then measured=rdma; else measured=tcp; fi
    fi
    printf '%s\n' "$out"
}

# users_file PATH: standard input becomes that file in the user's home, until the next reset.
users_file() {
    undo_later rm -f "$SHARE/home/$1"
    as_user mkdir -p "$(dirname "$SHARE/home/$1")"
    as_user tee "$SHARE/home/$1" >/dev/null
}

# agrees TRANSPORT PROGRAM SETUP [LAUNCHER]: after SETUP, `ibguard mpi` says TRANSPORT, the
# program does the same, and there is no warning if that is RDMA.
agrees() {
    local launcher=${4:-srun} question
    [[ $launcher == srun* ]] && question="$launcher ibguard mpi --json -- $2"
    [[ $launcher == srun* ]] || question="ibguard mpi --json -- $launcher $2"
    mpi_job "$3
$question >answer.json 2>/dev/null
timeout -k 3 ${PATIENCE:-60} $launcher $2 2"
    local answer
    answer=$(grep -m1 -o '"transport": *"[a-z]*"' answer.json | cut -d'"' -f4)
    echo "# $2 | $3 | $launcher | said $answer | measured $measured | $(grep -c . <<<"$said") lines" >&3
    equals "$answer" "$1"
    equals "$measured" "$1"
    [ "$1" != rdma ] || equals "$said" ''
}
