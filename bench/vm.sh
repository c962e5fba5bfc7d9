#!/bin/bash
# Usage: scripts/bench vm [PROGRAM]...
# emvm's tiers against each other and against HotSpot's, over bench/java. A measure A_vs_B gives the
# milliseconds of a warm round under A and under B; whole_run_vs_c1 gives those of a whole process.
# shellcheck source=bench/vm.bash
source "$(dirname "$0")/vm.bash"

call_heavy=" Shapes Closures Evaluator Tables "
c1=(java -XX:TieredStopAtLevel=1)
probed=(emvm -XX:edges.entryThreshold=never -XX:edges.backedgeThreshold=never)
# It counts for a hundredth of the time, as by default, but in many short windows.
periodic=(emvm -XX:optimizer.genProfile=calls -XX:calls.profilerType=TRACE_PROFILER
    -XX:calls.counting=PERIODIC -XX:calls.window=1ms -XX:calls.interval=100ms)

# warm MILLISECONDS VM...
warm() {
    "${@:2}" -cp "$work" Harness "$program" warm "$1"
}

# elapsed FILE COMMAND...: prints nanoseconds, and adds the command's output to the file.
elapsed() {
    local start=${EPOCHREALTIME/./}
    "${@:2}" >>"$1"
    echo "$((${EPOCHREALTIME/./} - start))000"
}

# whole ROUNDS VM...
whole() {
    elapsed "$work/$program.sums" "${@:2}" -cp "$work" Harness "$program" run "$1"
}

measure() {
    local interpreter server client on_c1 rounds
    interpreter=$(warm 600 emvm -Xem:interpreter)
    echo "interpreter_vs_xint $program $interpreter $(warm 600 java -Xint)"
    client=$(warm 900 emvm -Xem:client)
    echo "quick_with_probes_vs_without $program $(warm 900 "${probed[@]}") $client"
    server=$(warm 2000 emvm)
    on_c1=$(warm 1000 "${c1[@]}")
    echo "server_vs_interpreter $program $server $interpreter"
    echo "server_vs_c1 $program $server $on_c1"
    echo "server_vs_hotspot $program $server $(warm 1500 java)"
    echo "periodic_vs_server $program $(warm 2000 "${periodic[@]}") $server"
    if [[ $call_heavy == *" $program "* ]]; then
        echo "server_vs_server_static $program $server $(warm 2000 emvm -Xem:server_static)"
    fi
    # As many rounds as take C1 five seconds.
    rounds=$((5000000000 / on_c1))
    echo "whole_run_vs_c1 $program $(whole "$rounds" emvm) $(whole "$rounds" "${c1[@]}")"
    if [[ $(uniq -c "$work/$program.sums") != *" 2 "* ]]; then
        echo "emvm and java gave different checksums for $program" >&2
        exit 1
    fi
}

# hello VM...: the median of nine runs of a program that only prints.
hello() {
    for _ in {1..9}; do
        elapsed "$work/hello" "$@" -cp "$work" Harness list
    done | median
}

{
    echo "hello_world_vs_hotspot - $(hello emvm) $(hello java)"
    for program in "${programs[@]}"; do
        measure
    done
} | report
