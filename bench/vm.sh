#!/bin/bash
# Usage: scripts/bench vm [PROGRAM]...
# emvm's tiers against each other and against HotSpot's, over bench/java. A measure A_vs_B gives the
# milliseconds of a warm round under A and under B; whole_run_vs_c1 gives those of a whole process.
# Each is the median of three runs. The cases take turns, so that drift hits all.
# shellcheck source=bench/vm.bash
source "$(dirname "$0")/vm.bash"
need_emvm

call_heavy=" Shapes Closures Evaluator Tables "
c1=(java -XX:TieredStopAtLevel=1)
probed=(emvm -Xem:server -XX:edges.entryThreshold=never -XX:edges.backedgeThreshold=never)
# It counts for a hundredth of the time, as by default, but in many short windows.
periodic=(emvm -Xem:server -XX:optimizer.genProfile=calls -XX:calls.profilerType=TRACE_PROFILER
    -XX:calls.counting=PERIODIC -XX:calls.window=1ms -XX:calls.interval=100ms)

# warm CASE MILLISECONDS VM...
warm() {
    "${@:3}" -cp "$work" Harness "$program" warm "$2" >>"$work/$1.figures"
}

# elapsed FILE COMMAND...: prints nanoseconds, and adds the command's output to the file.
elapsed() {
    local start=${EPOCHREALTIME/./}
    "${@:2}" >>"$1"
    echo "$((${EPOCHREALTIME/./} - start))000"
}

# whole CASE ROUNDS VM...
whole() {
    elapsed "$work/$program.sums" "${@:3}" -cp "$work" Harness "$program" run "$2" >>"$work/$1.figures"
}

# Whatever optimises, and C1, gets the same time, and enough: HotSpot is still slow after one second of
# allocating. The interpreters and quick code settle sooner.
measure_warm() {
    local settled=3000
    for _ in 1 2 3; do
        warm interpreter 600 emvm -Xem:interpreter
        warm xint 600 java -Xint
        warm client 900 emvm -Xem:client
        warm probed 900 "${probed[@]}"
        warm periodic $settled "${periodic[@]}"
        warm auto $settled emvm
        warm server $settled emvm -Xem:server
        [[ $call_heavy != *" $program "* ]] || warm static $settled emvm -Xem:server_static
        warm c1 $settled "${c1[@]}"
        warm hotspot $settled java
    done
    compare interpreter_vs_xint interpreter xint
    compare quick_with_probes_vs_without probed client
    compare auto_vs_interpreter auto interpreter
    compare auto_vs_c1 auto c1
    compare auto_vs_hotspot auto hotspot
    compare auto_vs_server auto server
    compare periodic_vs_server periodic server
    [[ $call_heavy != *" $program "* ]] || compare server_vs_server_static server static
}

# As many rounds as take C1 six seconds, so that no run is under five.
measure_whole() {
    local rounds=$((6000000000 / $(median <"$work/c1.figures")))
    for _ in 1 2 3; do
        whole whole_auto "$rounds" emvm
        whole whole_c1 "$rounds" "${c1[@]}"
    done
    compare whole_run_vs_c1 whole_auto whole_c1
    if [[ $(uniq -c "$work/$program.sums") != *" 6 "* ]]; then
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
        measure_warm
        measure_whole
        rm "$work"/*.figures
    done
} | report
