#!/usr/bin/env bats
# More faults for the pair check: rails, packet size, paths, mismatches, slowness, a firewall.

load ../helpers
load ../pair-helpers

@test "a node with one dead rail of two is drained, with that rail named" {
    add_second_rail
    drop_frames iifname n3-eth2 # ARP too, so the queue pair cannot even connect
    submit -N2 -w 'n[3-4]' true
    wait_until 20 drained_nodes_are n3
    contains "$(drain_reason n3)" 'rxe1 unreachable'
}

@test "a node whose switch port drops full-size packets is drained" {
    ip link set n1-eth1 mtu 1500
    submit -N2 -w 'n[1-2]' true
    wait_until 20 drained_nodes_are n1
    contains "$(drain_reason n1)" 'rxe0 loses full-size packets'
}

@test "a cut path or a split fabric names the ends and no node" {
    cut_between n1 n2
    probe 'n[1-2]'
    found_is 'pair-path n1 n2 rxe0'

    repair_fabric
    cut_between n1,n2 n3,n4
    probe 'n[2-3]'
    found_is 'pair-path n2 n3 rxe0'
    equals "$(field '.findings[0].fault')" fabric
}

@test "a partner whose link is down is no fault of the healthy end" {
    on n2 'ip link set eth1 down'
    probe 'n[1-2]'
    found_is 'pair-no-port n2'
}

@test "MTU and GID mismatches are named as such" {
    on n2 'ip link set eth1 mtu 1500'
    probe 'n[1-2]'
    found_is 'mtu-mismatch n1 n2 rxe0'
    contains "$(field '.findings[0].found')" '4096 against 1024'

    undo_later on n4 'ip -4 addr flush dev eth1; ip addr add 10.78.0.4/24 dev eth1'
    on n4 'ip -4 addr flush dev eth1'
    probe 'n[3-4]'
    found_is 'gid-mismatch n3 n4 rxe0'
    contains "$(field '.findings[0].found')" 'RoCE v2 IPv4 against RoCE v2 link-local'

    on n4 'ip addr add 10.99.0.4/24 dev eth1'
    drop_frames iifname n4-eth1 # as in another VLAN, with no router
    probe 'n[3-4]'
    found_is 'gid-mismatch n3 n4 rxe0'
    contains "$(field '.findings[0].found')" '10.78.0.3/24 against 10.99.0.4/24'
}

@test "a deep probe measures each rail and names a slow node" {
    delay_packets n2 150ms
    probe --deep 'n[1-2]'
    found_is 'pair-slow n2 rxe0'
    equals "$(field '.tests[0].speed | .gbps > 0 and .round_trip_us > 150000')" true
}

@test "a firewalled ibguardd costs one job a timeout, and is used again once it answers" {
    connection_attempts() { nft list ruleset | sed -n 's/.*counter packets \([0-9]*\).*/\1/p'; }
    drop_frames oifname n2-eth0 tcp dport 6831 counter
    as_user srun -w 'n[1-2]' true
    equals "$(connection_attempts)" 2 # it waited long enough to send its SYN again
    as_user srun -w 'n[1-2]' true
    equals "$(connection_attempts)" 3
    equals "$(drained_nodes)" ''

    repair_fabric
    mark_goes() { as_user srun -w 'n[1-2]' true && on n1 '[ ! -e /run/ibguard/silent/n2 ]'; }
    wait_until 30 mark_goes
}
