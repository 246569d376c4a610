#!/usr/bin/env bats
# The node check on real Soft-RoCE devices, the real libibverbs and a real slurmd.

# shellcheck source=helpers.bash
. "$BATS_TEST_DIRNAME/helpers.bash"

# drains NODE REASON: a job there drains it, and only it, with that reason.
drains() {
    submit -w "$1" true >/dev/null
    wait_until 30 drained_nodes_are "$1"
    contains "$(drain_reason "$1")" "$2"
}

@test "a removed device drains its node" {
    on n1 rdma link delete rxe0
    drains n1 "ibguard: rxe0 missing: no such device, expected ACTIVE"
}

@test "a device node that users cannot read drains its node" {
    on n2 'chmod 600 /dev/infiniband/uverbs*'
    drains n2 "ibguard: rxe0 closed to users: /dev/infiniband/uverbs0 has mode 0600, expected 0666"
}

@test "a missing provider library drains its node although its port is ACTIVE" {
    library=$(realpath /usr/lib/*/libibverbs/librxe-rdmav*.so)
    undo_later on n3 "umount $library"
    on n3 "mount --bind /dev/null $library"
    equals "$(on n3 cat /sys/class/infiniband/rxe0/ports/1/state)" "4: ACTIVE"
    drains n3 "ibguard: rxe0 has no provider: libibverbs cannot load librxe"
}

@test "slurmd's memlock at 64 KiB drains its node" {
    lower_memlock n4
    drains n4 "ibguard: memlock too low: 64 KiB in slurmd"
}

@test "the same memlock on every node is the site's fault and drains none" {
    lower_memlock all
    run_job -N4 'echo ran'
    equals "$(job_state "$job")" COMPLETED
    contains "$(cat "$job.out")" "memlock too low"
    equals "$(drained_nodes)" ""
}

@test "a node that comes back degraded with its state wiped is drained, until an admin accepts it" {
    on n1 'lab-host add-rail 1 && ibguard accept'
    on n1 'rm -r /var/lib/ibguard /run/ibguard; ip link set eth2 down'
    drains n1 "ibguard: rxe1 down: Disabled, expected ACTIVE"
    contains "$(ibguard learn 'n[1-4]')" $'match = "n1"\nports = 2'

    on n1 'ibguard accept && rm -r /var/lib/ibguard && ibguard check'
    contains "$(ibguard learn 'n[1-4]')" $'match = "n[1-4]"\nports = 1'
}
