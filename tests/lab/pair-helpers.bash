# shellcheck shell=bash
# Faults in the fabric, and what `ibguard probe` makes of them.

# probe ARG...: leaves the report in $report, and its findings in $found as "CODE NODE [PEER] PORT".
probe() {
    report=$(ibguard probe --json "$@" || true)
    jq -c . <<<"$report"
    found=$(field '[.findings[] | [.code, .node, .peer, .subject] | map(select(. != "")) | join(" ")]
        | sort | join(", ")')
}

field() { jq -r "$1" <<<"$report"; }
found_is() { equals "$found" "$1"; }

blackhole() { drop_frames iifname "$1" udp dport 4791; }

delay_packets() {
    undo_later on "$1" 'tc qdisc del dev eth1 root'
    on "$1" "tc qdisc add dev eth1 root netem delay $2"
}
