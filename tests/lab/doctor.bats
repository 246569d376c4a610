#!/usr/bin/env bats
# `ibguard doctor` on a good installation, and on each way to miswire one.
# shellcheck source=helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

PLUGIN=/usr/local/lib/ibguard/ibguard.so

# doctor_says 'CODE HOSTS'...: exactly these.
doctor_says() {
    ibguard doctor --json >said || true
    equals "$(jq -r '.findings[] | .code + " " + .node' said | sed 's/ $//' | sort)" "$(printf '%s\n' "$@")"
}
doctor_advises() { contains "$(jq -r '.findings[] | .expected + " " + .remedy' said)" "$1"; }

@test "doctor is silent on a good installation, also beside a site's own prolog" {
    equals "$(ibguard doctor)" PASS
    equals "$(on n1 ibguard doctor)" PASS
    contains "$(as_user ibguard doctor 2>&1)" "only root or SlurmUser"

    mkdir prolog.d
    ln -s /bin/true prolog.d/50-site
    edit_slurm_conf "s|^Prolog=.*|Prolog=$PWD/prolog.d/*|"
    doctor_says 'hook-not-ours n[1-4]'
    remedy=$(jq -r '.findings[0].remedy' said | cut -d'`' -f2)
    $remedy
    doctor_says
}

@test "doctor names what is wrong in slurm.conf" {
    edit_slurm_conf '/^Epilog=/d; s|^Prolog=.*|Prolog=/absent|; s/^PrologFlags=.*/PrologFlags=Alloc,NoHold,Serial/
        s|proctrack/cgroup|proctrack/linuxproc|; /^AccountingStorage/d; $ a PrologEpilogTimeout=10'
    doctor_says accounting-unusable 'hook-broken n[1-4]' 'hook-not-ours n[1-4]' \
        hook-timeout-short hook-timeout-short meter-unusable \
        prolog-flag-harmful prolog-flag-harmful prolog-flag-missing
    doctor_advises 'Add Epilog=/usr/local/libexec/ibguard/ibguard-epilog to slurm.conf'
    doctor_advises 'PrologFlags=Alloc,DeferBatch '
}

@test "doctor names a plugin that is unlisted, required, missing or for another Slurm" {
    cp /etc/slurm/plugstack.conf .
    undo_later cp "$PWD/plugstack.conf" /etc/slurm/
    : >/etc/slurm/plugstack.conf
    doctor_says 'plugin-not-listed head,n[1-4]'
    doctor_advises "optional $PLUGIN"
    echo "required $PLUGIN" >/etc/slurm/plugstack.conf
    doctor_says 'plugin-required head,n[1-4]'

    echo "optional /run/ibguard.so" >/etc/slurm/plugstack.conf
    cp "$PLUGIN" /run/
    on n1,n2 cp "$PLUGIN" /run/
    on n3 cp /usr/local/bin/old_plugin.so /run/ibguard.so
    doctor_says 'plugin-missing n4' 'plugin-release n3'
}

@test "doctor tells a stopped daemon from a blocked port, and names a low memlock limit" {
    on n1 lab-host stop ibguardd
    drop_frames iifname n3-eth0 tcp dport 6831
    nft -f - <<<'table ip wall { chain in { type filter hook input priority 0; ip saddr 10.77.0.4 tcp dport 6830 drop; }; }'
    lower_memlock n2
    doctor_says 'daemon-down n1' 'port-blocked n3' 'port-blocked n4' 'slurmd-memlock n2'
    doctor_advises 'port 6830 on the controller'

    lab-host stop ibguardctld
    nft -f - <<<'table ip wall { chain out { type filter hook output priority 0; ip daddr 10.77.0.2 tcp dport 6831 drop; }; }'
    doctor_says 'daemon-down head' 'daemon-down n1' 'port-blocked n2' 'port-blocked n3'
}

@test "doctor names a broken config, and one that differs" {
    write_config <<<'deadline = 15'
    doctor_says 'config-broken head,n[1-4]'

    write_config <<<'mode = "observe"'
    undo_later on n2 ln -sfn "$SHARE/etc/ibguard" /etc/ibguard
    undo_later on n3 ln -sfn "$SHARE/etc/ibguard" /etc/ibguard
    on n2 ln -sfn /absent /etc/ibguard
    on n3 "echo \"mode='observe' # for now\" >/run/ibguard.toml; ln -sfn /run /etc/ibguard"
    doctor_says 'config-differs n2'
}

@test "doctor names a cluster without munge" {
    needs_slurm 23.11
    head -c 1024 /dev/urandom | install -o slurm -m 600 /dev/stdin /etc/slurm/slurm.key
    edit_slurm_conf '/^AccountingStorage/d; $ a AuthType=auth/slurm\nCredType=cred/slurm\nAuthInfo=socket=/run/no-munge'
    doctor_says accounting-unusable munge-unusable
    doctor_advises 'Slurm can keep auth/slurm'
}

@test "on a configless login node, doctor and job find the controller through Slurm" {
    run_job -w n1 true
    edit_slurm_conf '$ a SlurmctldParameters=enable_configless'
    configless() {
        unshare --mount sh -c 'mount -t tmpfs empty /etc/slurm/ && exec "$@"' - env SLURM_CONF_SERVER=head "$@"
    }
    equals "$(configless ibguard doctor)" PASS
    wait_until 20 configless ibguard job "$job"
}
