#!/bin/bash
# Usage: scripts/bench warmup [PROGRAM]...
# Milliseconds from the start of the process until emvm's `server` runs bench/java at 90% of its peak speed:
# from a saved profile, recorded in emvm or on OpenJDK, against cold. The peak_ rows give the milliseconds of a
# round at the peak, to show whether a warm start ends in code as good. Each is a median of five runs.
# shellcheck source=bench/vm.bash
source "$(dirname "$0")/vm.bash"
need_emvm

# Prints, for each 20 ms or more of a run, how long after the process they began, and their nanoseconds a round.
curve() {
    local launched=${EPOCHREALTIME/./}000
    emvm -Xem:server "$@" -cp "$work" Harness "$program" curve 1500 |
        awk -v launched="$launched" 'NR == 1 { from = $1 - $2 } { rounds++ }
            $1 - from >= 2e7 { print from - launched, ($1 - from) / rounds; from = $1; rounds = 0 }'
}

# run CASE OPTION...: a run's peak is its median speed after the first second.
run() {
    local peak
    curve "${@:2}" >"$work/curve"
    peak=$(awk '$1 > 1e9 { print $2 }' "$work/curve" | median)
    echo "$peak" >>"$work/$1.peak.figures"
    awk -v peak="$peak" '$2 * 0.9 <= peak { print $1; exit }' "$work/curve" >>"$work/$1.figures"
}

measure() {
    emvm -Xem:server -XX:em.profile.out="$work/emvm.emprof" -cp "$work" Harness "$program" warm 1500 >/dev/null
    emprof record -o "$work/openjdk.emprof" -- java -cp "$work" Harness "$program" warm 300 >/dev/null
    for _ in {1..5}; do
        run cold
        for host in emvm openjdk; do
            run "$host" -XX:em.profile.in="$work/$host.emprof"
        done
    done
    for host in emvm openjdk; do
        compare "warmed_by_$host" "$host" cold
        compare "peak_warmed_by_$host" "$host.peak" cold.peak
    done
    rm "$work"/*.figures
}

for program in "${programs[@]}"; do
    measure
done | report
