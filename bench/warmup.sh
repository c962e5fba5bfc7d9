#!/bin/bash
# Usage: scripts/bench warmup [PROGRAM]...
# Milliseconds until emvm runs bench/java at 90% of its peak speed: starting from a saved profile,
# recorded in emvm or on OpenJDK, against starting cold. Each is the median of three runs.
# shellcheck source=bench/vm.bash
source "$(dirname "$0")/vm.bash"

# Prints, for each 20 ms or more of a run, when they began and their nanoseconds a round.
curve() {
    emvm "$@" -cp "$work" Harness "$program" curve 1500 |
        awk '{ rounds++ } $1 - from >= 2e7 { print from + 1, ($1 - from) / rounds; from = $1; rounds = 0 }'
}

# The peak is that of the cold runs' last third. A run that never nears it counts in full.
time_to_peak() {
    for file in "$work/$1".?; do
        awk -v peak="$peak" '{ at = $1 } $2 * 0.9 <= peak { exit } END { print at }' "$file"
    done | median
}

measure() {
    emvm -XX:em.profile.out="$work/emvm.emprof" -cp "$work" Harness "$program" warm 1500 >/dev/null
    emprof record -o "$work/openjdk.emprof" -- java -cp "$work" Harness "$program" warm 300 >/dev/null
    for run in 1 2 3; do
        curve >"$work/cold.$run"
        for host in emvm openjdk; do
            curve -XX:em.profile.in="$work/$host.emprof" >"$work/$host.$run"
        done
    done
    peak=$(awk '$1 > 1e9 { print $2 }' "$work"/cold.? | median)
    for host in emvm openjdk; do
        echo "warmed_by_$host $program $(time_to_peak "$host") $(time_to_peak cold)"
    done
}

for program in "${programs[@]}"; do
    measure
done | report
