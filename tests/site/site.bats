#!/usr/bin/env bats
# One site's life with ibguard, in order: install, guard, upgrade, remove. n1 and n2 are its nodes
# and n3 its controller. WAY is deb or source.
# shellcheck source=../lab/helpers.bash
. "$BATS_TEST_DIRNAME/../lab/helpers.bash"
# shellcheck source=manual.bash
. "$BATS_TEST_DIRNAME/manual.bash"

setup() { cd "$SHARE/home" || return; }

teardown() {
    [ -n "${BATS_TEST_COMPLETED:-}" ] || on n1,n3 'journalctl -n 25 --no-pager -t ibguardd -t ibguardctld -t systemd'
}

# Runs each line where its comment says. A source build has /usr/local where packages have /usr.
follow() {
    local line hosts
    while read -r line; do
        case $line in
        *'# on every host'*) hosts=n1,n2,n3 ;;
        *'# on the controller'*) hosts=n3 ;;
        *'# on each compute node'*) hosts=n1,n2 ;;
        *) echo "on which host? $line" >&2 && return 1 ;;
        esac
        [[ $WAY = deb || $line != apt* ]] || continue
        on "$hosts" "export DEBIAN_FRONTEND=noninteractive; cd $KIT && $line"
    done
}

wire_as_the_readme_says() {
    local line file
    while read -r line; do
        [ "$WAY" = deb ] || line=${line/\/usr\//\/usr\/local\/}
        if [[ $line == '#'* ]]; then file=/etc/slurm/${line#'# '}; else echo "$line" >>"$file"; fi
    done < <(commands_in README.md 'Guard a cluster' ini)
}

# The head has no plugin, so jobs are submitted on the controller.
run_on_site() {
    job=$(on n3 "cd $PWD && runuser -u labuser -- sbatch --parsable $*")
    wait_job "$job" 120
}
fabric_of() { on n3 ibguard job "$1" --json | jq -r .fabric; }
pid_of() { on "$1" systemctl show --value -p MainPID "$2"; }
units_are_active() { on n1,n2 systemctl is-active -q ibguardd && on n3 systemctl is-active -q ibguardctld; }

@test "installing changes no file of Slurm's and starts nothing" {
    before=$(cat /etc/slurm/*)
    if [ "$WAY" = deb ]; then
        commands_in README.md 'Guard a cluster' | sed -n 1p | follow
    else
        on n1,n2,n3 "cd /usr/src/ibguard && $(commands_in docs/install.md 'From source' | grep -e --install)"
    fi
    equals "$(cat /etc/slurm/*)" "$before"
    equals "$(on n1 'systemctl is-active ibguardd ibguardctld; systemctl is-enabled ibguardd' | xargs)" 'inactive inactive disabled'
    contains "$(on n1 man ibguard)" --require-ib
    completion='. /usr/share/bash-completion/bash_completion; __load_completion ibguard'
    # shellcheck disable=SC2016
    equals "$(on n1 "$completion"'; COMP_WORDS=(ibguard do) COMP_CWORD=1; _ibguard ibguard; echo "${COMPREPLY[@]}"
        COMP_WORDS=(ibguard probe --d) COMP_CWORD=2; _ibguard ibguard; echo "${COMPREPLY[@]}"' | xargs)" 'doctor --deep'
}

@test "the README's steps end with a silent doctor, and daemons that are not root" {
    commands_in README.md 'Guard a cluster' | sed '1d; /systemctl restart/,$d' | follow
    contains "$(on n3 ibguard doctor)" '[hook-not-ours]'
    wire_as_the_readme_says
    run follow < <(commands_in README.md 'Guard a cluster' | sed -n '/systemctl restart/,$p')
    equals "$output" PASS
    for daemon in 'n1 ibguardd' 'n3 ibguardctld'; do
        status=$(on "${daemon% *}" cat "/proc/$(pid_of "${daemon% *}" "${daemon#* }")/status")
        contains "$status" "Uid:	$(id -u slurm)	$(id -u slurm)"
        contains "$status" $'CapPrm:\t0000000000000000'
        contains "$status" $'Seccomp:\t2'
    done
}

@test "a job is guarded: its pair is tested, its MPI repaired and its fabric recorded" {
    run_on_site -N2 --require-ib --ib-check=deep --wrap "'srun mpi_ring'"
    echo "$job" >first-job
    contains "$(cat "slurm-$job.out")" "job $job used roce"
    wait_until 60 accounting_says "$job" roce
    equals "$(on n3 ibguard job "$job" --json | jq -r '[.by_node[].partner] | join(" ")')" 'n2 n1'
}

@test "the acceptance test's commands pass" {
    commands_in docs/limits.md 'A ten-minute acceptance test' | grep -e '# on' |
        sed 's/NODES/n1,n2/; s/NODE/n1/' | follow
}

@test "a record that is spooled while ibguardctld is stopped arrives later" {
    on n3 systemctl stop ibguardctld
    run_on_site -w n1 --wrap true
    wait_until 30 on n1 'ls /var/spool/ibguard/*.json'
    on n3 systemctl start ibguardctld
    wait_until 60 on n3 ibguard job "$job"
}

@test "patrol's unit drains a node with a dead link, and returns it once that is mended" {
    on n1,n2,n3 "mkdir -p /etc/ibguard; printf '[patrol]\npasses = 1\nsustained_for = \"1 s\"\n' >>/etc/ibguard/ibguard.toml"
    on n2 'ip link set eth1 down && systemctl start ibguard-patrol'
    drained_nodes_are n2
    on n2 ip link set eth1 up
    patrolled_back() { on n2 systemctl start ibguard-patrol && drained_nodes_are; }
    wait_until 90 patrolled_back
}

@test "slurmd's memlock limit is found without a pid file" {
    on n1 "rm -f /run/slurmd.pid; prlimit --pid $(pid_of n1 slurmd) --memlock=65536"
    contains "$(on n3 ibguard doctor)" '[slurmd-memlock]'
    on n1 "prlimit --pid $(pid_of n1 slurmd) --memlock=unlimited"
}

@test "an upgrade restarts the daemons, and keeps config, baselines and records" {
    commands_in docs/admins.md 'Back up and restore' | grep -F .backup | follow
    kept() { on n3 'cat /etc/ibguard/ibguard.toml; ibguard learn n[1-2]' && on n1 cat /var/lib/ibguard/baseline.json; }
    before=$(kept)
    pid=$(pid_of n1 ibguardd)
    if [ "$WAY" = deb ]; then
        for package in "$KIT"/*.deb; do
            dpkg-deb -R "$package" newer
            version=$(dpkg-deb -f "$package" Version)
            sed -i "s/$version/$version.1/" newer/DEBIAN/control
            dpkg-deb -Znone -b newer .
            rm -r newer
        done
        commands_in docs/admins.md 'Upgrade ibguard' | sed -n 1p | KIT=$PWD follow
    else
        on n1,n2,n3 'cmake --install /usr/src/ibguard/build-release'
        commands_in docs/admins.md 'Upgrade ibguard' | sed '1d; /doctor/d' | follow
    fi
    wait_until 30 units_are_active
    [ "$(pid_of n1 ibguardd)" != "$pid" ]
    wait_until 30 on n3 ibguard doctor
    equals "$(kept)" "$before"
    equals "$(fabric_of "$(cat first-job)")" roce
    equals "$(on n3 "sqlite3 /var/backups/ibguard.db 'pragma integrity_check'")" ok
}

@test "removal is refused while Slurm runs the prolog, and by the manual leaves Slurm working" {
    if [ "$WAY" = deb ]; then
        contains "$(on n1 dpkg --remove --force-depends ibguard 2>&1)" 'would drain this node'
        on n1 'test -x /usr/libexec/ibguard/ibguard-prolog && systemctl is-active -q ibguardd'
    fi
    sed -i /ibguard/d /etc/slurm/{slurm,plugstack}.conf
    commands_in docs/admins.md Remove | follow
    [ "$WAY" = deb ] || on n1,n2,n3 'xargs rm </usr/src/ibguard/build-release/install_manifest.txt'
    equals "$(on n1,n3 'pgrep ibguard; ls /usr/{,local/}{bin,sbin,lib/ibguard,libexec/ibguard}/ibguard* 2>/dev/null')" ''
    run_on_site -N2 --wrap "'srun hostname'"
    equals "$(sort "slurm-$job.out" | xargs)" 'n1 n2'
    drained_nodes_are
    on n3 test -s /var/lib/ibguardctld/ibguard.db
}
