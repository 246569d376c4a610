#!/usr/bin/env bats
# What both daemons refuse.

load helpers

# HOST PORT DAEMON, and a request that only root or SlurmUser may make.
daemons=('n1 6831 ibguardd pair-offer' 'head 6830 ibguardctld clock')

# frame TEXT: the magic, the length and the text.
frame() { printf 'IBG1%b%s' "$(printf '%08x' "${#1}" | sed 's/../\\x&/g')" "$1"; }

request() { printf '{"nonce":1,"type":"%s","body":"quick"}' "$1"; }

# Sends standard input and hangs up its half; prints the reply's text, if there is a reply.
ask() {
    socat -t 20 - "TCP:$host:$port" >reply 2>/dev/null || true
    [ ! -s reply ] || tail -c +9 reply | unmunge -m /dev/null | tail -n +2
}

on_host() { if [ "$host" = head ]; then bash -c "$1"; else on "$host" "$1"; fi; }
descriptors() { on_host "ls /proc/\$(cat /run/lab-$daemon.pid)/fd | wc -l"; }
descriptors_at_most() { (($(descriptors) <= $1)); }

@test "both daemons refuse a missing, replayed or under-privileged credential" {
    for row in "${daemons[@]}"; do
        read -r host port daemon type <<<"$row"
        equals "$(frame "$(request "$type")" | ask)" ''

        credential=$(request "$type" | munge)
        equals "$(frame "$credential" | ask | cut -c1)" +
        equals "$(frame "$credential" | ask)" ''

        equals "$(frame "$(request "$type" | as_user munge)" | ask)" \
            "-only root or SlurmUser may ask for $type"
    done
}

@test "both daemons hang up on oversized, truncated and slow requests, and leak nothing" {
    for row in "${daemons[@]}"; do
        read -r host port daemon type <<<"$row"
        before=$(descriptors)
        sockets=()
        for _ in 1 2 3 4 5; do
            for bytes in 'IBG1\xff\xff\xff\xff' 'IBG1\x00\x00\x10\x00MUNGE:' 'IB' ''; do
                exec {socket}<>"/dev/tcp/$host/$port"
                printf %b "$bytes" >&"$socket"
                sockets+=("$socket")
            done
        done
        equals "$(frame "$(request "$type" | munge)" | ask | cut -c1)" +
        for socket in "${sockets[@]}"; do
            timeout 10 cat <&"$socket" >answer
            equals "$(cat answer)" ''
            exec {socket}>&-
        done
        wait_until 10 descriptors_at_most "$before"
    done
}
