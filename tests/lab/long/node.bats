#!/usr/bin/env bats
# A node's history and recording on real Soft-RoCE devices.
bats_require_minimum_version 1.5.0
# shellcheck source=../helpers.bash
. "$BATS_TEST_DIRNAME/../helpers.bash"

@test "a renamed device is the same device, and its recording gives the node's verdict" {
    undo_later on n2 'rdma dev set other0 name rxe0'
    on n2 'rdma dev set rxe0 name other0 && ibguard check'
    on n2 "chmod 600 /dev/infiniband/uverbs* && ibguard snapshot $PWD/n2"
    run -2 ibguard check --sysroot n2
    contains "$output" "other0 closed to users"
}

@test "50 checks at once on one node all pass and keep its history" {
    # shellcheck disable=SC2016
    on n3 'ip link set eth1 down; ibguard check; ip link set eth1 up
        until ibguard check; do sleep 0.1; done' >/dev/null
    equals "$(on n3 'seq 50 | xargs -P 50 -I{} ibguard check | grep -c ^PASS')" 50
    equals "$(on n3 cat /var/lib/ibguard/history.json | jq '[.ports[].rises[].amount] | add')" 1
}
