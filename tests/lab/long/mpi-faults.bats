#!/usr/bin/env bats
# What a user's environment can do to the pre-flight, and the ways of asking for it.
# shellcheck disable=SC2016,SC2154

load ../helpers
load ../mpi-helpers

# A preloaded library that does this, in C, in the probe alone, after noting who runs it.
sabotage_probe() {
    cc -shared -fPIC -xc -o sabotage.so - <<SOURCE
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
__attribute__((constructor)) static void sabotage(void) {
    if (strcmp(program_invocation_short_name, "ibguard-mpi-probe") != 0) return;
    char name[64];
    snprintf(name, sizeof name, "probe-%s-XXXXXX", getuid() == 0 || geteuid() == 0 ? "root" : "user");
    mkstemp(name);
    $1
}
SOURCE
}

@test "all three commands take the options, a bad value is named, and one node is left alone" {
    for command in sbatch salloc srun; do contains "$(as_user $command --help)" --require-ib; done
    run as_user sbatch --require-ib=fast --wrap true
    [ "$status" != 0 ]
    contains "$output" "'fast'"
    run as_user srun --ib-fallback=maybe true
    contains "$output" "'maybe' is not one of warn, stop"
    equals "$(as_user srun --require-ib --ib-check=quick sh -c 'echo "${UCX_TLS-untouched}"')" untouched
}

@test "the stock Open MPI runs on TCP with one warning that names the line" {
    mpi_job 'srun mpi_ring 2; srun mpi_ring 1'
    equals "$measured" tcp
    equals "$(wc -l <<<"$said")" 3
    contains "$said" 'pml = ^ucx in /etc/openmpi/openmpi-mca-params.conf:'
}

@test "under mpirun the warning reaches the job's output, and leaves a redirected one whole" {
    mpi_job 'mpirun -n 2 --map-by node mpi_ring 2 >result 2>&1; cat result'
    equals "$measured" tcp
    contains "$said" ') will use TCP on n2'
    equals "$(wc -l <result)" 1
}

@test "a probe that hangs costs the deadline once on each node, and the job runs" {
    echo 'deadline = "4s"' | write_config
    sabotage_probe 'pause();'
    mpi_job --require-ib -n4 'export LD_PRELOAD=$PWD/sabotage.so; srun mpi_ring 2; srun mpi_ring 1'
    equals "$measured" rdma
    contains "$said" 'mpi_ring is unchecked'
    equals "$(find . -name 'probe-*' | cut -d- -f2 | xargs)" 'user user'
    equals "$(on n1,n2 'pgrep -x ibguard-mpi-pro; ls -d /tmp/ibguard-probe-* 2>/dev/null; true')" ''
    drained_nodes_are
}

@test "a probe that crashes, an unreadable home and a name full of shell characters" {
    sabotage_probe 'abort();'
    cp "$(command -v mpi_ring)" './$(touch hacked);`id` %n%s *'
    mkdir -m 0 locked
    mpi_job --require-ib 'HOME=$PWD/locked LD_PRELOAD=$PWD/sabotage.so srun ./\$\(touch* 2'
    equals "$measured" rdma
    contains "$said" '$(touch hacked);`id` %n%s * is unchecked: the probe died of signal 6'
    [ ! -e hacked ]
    drained_nodes_are
}

@test "a huge settings file and a malformed one" {
    yes '# a comment' | head -c 2M | users_file .openmpi/mca-params.conf
    mpi_job 'srun mpi_ring 2'
    equals "$measured:$said" tcp:
    printf 'export btl\n\001\377 = = \n' | users_file .openmpi/mca-params.conf
    mpi_job --require-ib 'srun mpi_ring 2'
    equals "$measured" rdma
}

@test "a stale plugin is named" {
    compgen -G '/usr/lib/*/openmpi/lib/openmpi3/mca_pml_ucx.so' || skip 'this Open MPI has no plugins'
    mkdir plugins
    ln -s /usr/lib/*/openmpi/lib/openmpi3/mca_*.so plugins/
    rm plugins/mca_pml_ucx.so
    echo 'extern int of_another_release; int* p = &of_another_release;' | cc -shared -fPIC -xc -o plugins/mca_pml_ucx.so -
    mpi_job --require-ib 'OMPI_MCA_mca_base_component_path=$PWD/plugins srun mpi_ring'
    contains "$said" 'undefined symbol: of_another_release'
    equals "$measured" none
}

@test "the option on an inner srun alone repairs that step, and judges the rate" {
    mpi_job 'srun --require-ib=400G mpi_ring; srun --require-ib mpi_ring 2'
    equals "$measured" rdma
    contains "$said" 'the node does not meet --require-ib'
    equals "$(grep -c 'mpi_ring: ' <<<"$out")" 1
}

@test "srun and salloc take the option, and mpirun on the login node is repaired" {
    run as_user srun -N2 --require-ib mpi_ring 2
    contains "$output" 'mpi_ring: 2 ranks'
    contains "$output" 'OMPI_MCA_pml=ucx'
    run as_user salloc -N2 --require-ib mpirun -n 2 --map-by node --mca pml_base_verbose 10 mpi_ring 2
    equals "$(grep -c 'select: component ucx selected' <<<"$output")" 2
}

@test "observe mode changes nothing" {
    echo 'mode = "observe"' | write_config
    mpi_job --require-ib 'ulimit -S -l 64; srun sh -c "ulimit -l"; srun mpi_ring 2'
    equals "$measured:$said" tcp:
    equals "$(grep -cx 64 <<<"$out")" 2
}

@test "a step in a container is not judged by the host's MPI" {
    # pyxis is not installed; this is how srun hands its option to the nodes.
    mpi_job --require-ib '_SLURM_SPANK_OPTION_pyxis_container_image=image srun mpi_ring 2'
    equals "$measured" tcp
    contains "$said" 'it runs in a container'
}

@test "job_submit.lua steers the job to the feature" {
    cat >/etc/slurm/job_submit.lua <<LUA
local ibguard = dofile("$BATS_TEST_DIRNAME/../../../packaging/job_submit.lua")
function slurm_job_submit(job_desc) ibguard.steer(job_desc, "ib", { [1] = "slow", [2] = "fast" }) return slurm.SUCCESS end
function slurm_job_modify() return slurm.SUCCESS end
LUA
    edit_slurm_conf '$ a JobSubmitPlugins=lua'
    scontrol update nodename=n1 features=red
    scontrol update nodename=n2 features=ib,slow,green
    scontrol update nodename=n3 features=ib,slow,blue
    scontrol update nodename=n4 features=ib,fast
    equals "$(as_user srun --require-ib -C 'red|blue' hostname)" n3
    equals "$(as_user srun --require-ib=2G hostname)" n4
    equals "$(as_user srun -C red hostname)" n1
}
