#!/usr/bin/env bats
# The pair check on Soft-RoCE: `ibguard probe` for the findings, and real jobs for the drains.

load helpers
load pair-helpers

@test "all pairs pass on both rails, a missing spare rail is no fault, and no device stays open" {
    add_second_rail
    on n4 'rdma link delete rxe1'
    run ibguard probe 'n[1-4]'
    contains "$output" 'n[1-4]: 9 of 9 tests passed'
    equals "$status" 0
    no_device_is_open() { on n1 "! ls -l /proc/\$(cat /run/lab-ibguardd.pid)/fd | grep -q uverbs"; }
    wait_until 10 no_device_is_open
}

@test "a blackholed node is drained from a two-node job, and no other" {
    blackhole n2-eth1
    submit -N2 -w 'n[1-2]' true
    wait_until 20 drained_nodes_are n2
    contains "$(drain_reason n2)" 'ibguard: rxe0 unreachable: fails with n[1,3-4]'
}

@test "a user's srun probe needs no daemon and prints the nodes to exclude" {
    on all 'lab-host stop ibguardd'
    run as_user srun -N2 --ntasks-per-node=2 -O ibguard probe
    contains "$output" '1 of 1 tests passed'
    equals "$status" 0

    blackhole n3-eth1
    run as_user srun -N4 ibguard probe
    contains "$output" 'n3 rxe0 unreachable'
    contains "$output" '--exclude=n3'
    equals "$status" 2

    run as_user ibguard probe 'n[1-2]'
    contains "$output" 'only root or SlurmUser'
}
