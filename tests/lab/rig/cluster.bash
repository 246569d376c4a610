# shellcheck shell=bash
# What the lab's scripts and tests share.

read -r NODE_COUNT _ <"$SHARE/shape"
mapfile -t NODES < <(seq -f 'n%.0f' "$NODE_COUNT")

# wait_until SECONDS COMMAND...
wait_until() {
    local end=$((SECONDS + $1))
    until "${@:2}"; do
        if ((SECONDS > end)); then
            echo "not within $1 s: ${*:2}" >&2
            return 1
        fi
        sleep 0.2
    done
}

all_nodes_idle() { [ "$(sinfo -h -N -o %t 2>/dev/null | grep -cx idle)" = "${#NODES[@]}" ]; }
