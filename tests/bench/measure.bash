# shellcheck shell=bash
# What the benchmarks share. Each prints rows: what, ours, against what, and the result.

median() { sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }
calculate() { awk "BEGIN { x = $1; printf x < 100 ? \"%.3g\" : \"%.0f\", x }"; }
span() { sort -g | sed -n '1p;$p' | paste -sd-; }
row() { printf '%-44s %s\n' "$1" "${*:2}"; }

# compare FILE FILE: of figures with ibguard, and of figures without.
compare() {
    echo "$(median <"$1") ($(span <"$1")); without, $(median <"$2") ($(span <"$2"));" \
        "ratio $(calculate "$(median <"$1") / $(median <"$2")")"
}

# The median, in ms, of hyperfine's CSV on standard input.
median_ms() { awk -F, 'NR == 2 { printf "%.2f", $(NF - 4) * 1000 }'; }

# time_here RUNS COMMAND, and time_on NODE RUNS COMMAND [HYPERFINE_OPTION...]: the median in ms.
time_here() {
    hyperfine "--shell=${BENCH_SHELL:-none}" --style none --warmup 5 --runs "$1" --export-csv /dev/stdout "${@:2}" 2>/dev/null | median_ms
}
time_on() {
    on "$1" "hyperfine -N --style none --warmup 1 --runs $2 --export-csv /tmp/times.csv \
        $(printf '%q ' "${@:3}") 2>/tmp/times.log && cat /tmp/times.csv || cat /tmp/times.log >&2" | median_ms
}
