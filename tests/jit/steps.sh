#!/bin/bash
# What the compilers do with the EM: counters, loops, invalidation, unloading and saved profiles.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/jit/lib.bash
source "$TOP/tests/jit/lib.bash"

compile_java "$TOP"/bench/java/*.java "$TOP/examples/java/Tiers.java"

benchmarks_compile() {
    for program in $(run_in_java Harness list); do
        local expected
        expected=$(run_in_java Harness "$program" run 3)
        same "$expected" "$(run "$FIRST" "$OPTIMIZE" Harness "$program" run 3)"
        nothing_failed
        same "$expected" "$(run "$STRESS" Harness "$program" run 3)"
        nothing_failed
    done
}
check "every method of the benchmarks compiles, and their checksums are java's" benchmarks_compile

own_counts() {
    emprof top --format csv -n 0 "$PROFILE" | grep -E '^"?(Corners|Json)\.' | sed -E 's/(,[^,]*){4}$//' | sort
}

# counts_alike TYPE [OPTION]...
counts_alike() {
    local probes=(-XX:counts.profilerType="$1" "${@:2}") expected
    for program in "Corners 1" "Harness Json run 1"; do
        read -ra program <<<"$program"
        run -Xem:counting "${program[@]}" >/dev/null
        expected=$(own_counts | grep -v endless)
        (($(wc -l <<<"$expected") > 8))
        run "$FIRST" -XX:compiler.genProfile=counts "${probes[@]}" "${program[@]}" >/dev/null
        same "$expected" "$(own_counts | grep -v endless)"
    done
}
check "the quick step counts edges as the interpreter does" counts_alike EDGE_PROFILER
check "it does so with striped counters" counts_alike EDGE_PROFILER -XX:counts.counters=STRIPED
check "the optimiser does so too" counts_alike EDGE_PROFILER "$OPTIMIZE"

blocks_are_counted() {
    run "$FIRST" -XX:compiler.genProfile=blocks -XX:blocks.profilerType=BLOCK_PROFILER Harness Bits run 3 >/dev/null
    contains "$(emprof blocks "$PROFILE" Bits.crc | tr -d ,)" 300000
}
check "the quick step counts blocks" blocks_are_counted

# Prints the trace count of a method that each round calls 256 times.
traced_calls() {
    run "$FIRST" -XX:compiler.genProfile=calls -XX:calls.profilerType=TRACE_PROFILER "$@" >/dev/null
    jq -s '[.[] | select(.method == "Shapes.covered(II)J") | .traces[].count] | add // 0' "$PROFILE"
}

traces_are_counted() {
    same 512 "$(traced_calls "$@" Harness Shapes run 2)"
    same 0 "$(traced_calls "$@" -XX:calls.counting=DISABLED Harness Shapes run 2)"
    local sampled
    sampled=$(traced_calls "$@" -XX:calls.counting=PERIODIC -XX:calls.window=5ms -XX:calls.interval=20ms Harness Shapes run 60)
    ((sampled > 0 && sampled < 60 * 256))
}
check "quick code is entered where it counts always, never or in windows" traces_are_counted
check "so is optimised code" traces_are_counted "$OPTIMIZE"

loop_has_climbed() {
    history_has Looping.loop "compiled by $step [^:]*: for a running loop"
}

loop_climbs() {
    local step=$1
    eventually "$(run_in_java Looping 1)" loop_has_climbed 300 "${@:2}" Looping
}
check "a running loop moves into quick code" loop_climbs quick -Xem:client
check "it does so when the running code reports the threshold" loop_climbs quick -Xem:client -XX:warmth.mode=SYNC
check "it moves on into optimised code" loop_climbs optimizer -Xem:server
check "it does so by cost and benefit" loop_climbs optimizer

reason_is_given() {
    history_has Looping.loop "$pattern"
}

# reason_is PATTERN [OPTION]...: why the looping method left the interpreter.
reason_is() {
    local pattern=$1
    eventually "$(run_in_java Looping 1)" reason_is_given 300 "${@:2}" Looping
}
check "by default, the reasons are costs and gains" reason_is 'would cost about'
check "a threshold given with no configuration is server's" reason_is 'backedge threshold' -XX:warmth.backedgeThreshold=500

surprises_have_been_met() {
    history_has "Surprises.$method" "invalidated .*$reason.*compiled by optimizer"
}

cat "$TOP/config/server.emconf" - >alone.emconf <<<$'rest.jits=plain\nplain.file=interpreter'

# Each of these methods is compiled alone, as its callers are interpreted.
wrong_guess_invalidates() {
    local method=$1 reason=$2
    eventually "$(run_in_java Surprises 1)" surprises_have_been_met 300 -Xem:alone.emconf -XX:chains=main,rest \
        -XX:main.filter="+Surprises.$1" -XX:main.filter=+Surprises.rare -XX:main.filter=- \
        -XX:edges.entryThreshold=2000 Surprises
}
check "a new receiver class invalidates the code, which is compiled again" \
    wrong_guess_invalidates receiver "a call met a class that the profile never saw"
check "so does a class that overrides an inlined method" \
    wrong_guess_invalidates overridden "a new class overrides"
check "so does a branch of an inlined method that had never been taken" \
    wrong_guess_invalidates branch "never saw"

temporary_code_has_gone() {
    history_has "Temporary\$Table.fill" "invalidated .*was being initialised.*compiled by optimizer" &&
        history_has Temporary.cast "invalidated .*not linked has become busy.*compiled by optimizer"
}

temporary_code_is_replaced() {
    eventually $'500\n2500\n0\n1' temporary_code_has_gone 200 -Xem:alone.emconf -XX:chains=main,rest \
        -XX:main.filter="+Temporary\$Table." -XX:main.filter=+Temporary.cast -XX:main.filter=- Temporary
}
check "code compiled in a static initialiser, or for a cast that had met only null, is replaced" \
    temporary_code_is_replaced

guest_has_left() {
    history_has Unloading.drive 'a loader that its code uses was unloaded'
}
check "code that inlined from a loader is reverted when that unloads" \
    eventually true guest_has_left 200 Unloading 4

many_have_left() {
    (($(figure loaders_unloaded) > 50 && $(figure recompiled) > 50))
}
check "loaders unload while their methods are queued and compiled" \
    eventually true many_have_left 4 "$STRESS" Unloading 150

# perf_map [OPTION]... CLASS [ARGUMENT]...: prints the file that perf would read.
perf_map() {
    emvm -XX:+emvm.perfMap -cp "$TMP/classes" "$@" >/dev/null &
    wait $!
    cat "/tmp/perf-$!.map"
    rm "/tmp/perf-$!.map"
}

code_is_named_and_freed() {
    perf_map "$FIRST" Unloading 200 0 >map
    grep -E '^[0-9a-f]+ [0-9a-f]+ Unloading.Guest\.applyAsInt\(I\)I \[compiler\]$' map >guests
    same 200 "$(wc -l <guests)"
    (($(sed 's/... .*//' guests | sort -u | wc -l) < 50))
}
check "code has a name for perf, and an unloaded loader's pages are used again" code_is_named_and_freed

# The successes of the optimiser's compile of Shapes.covered.
inlined_calls() {
    emprof export --format inline-csv "$PROFILE" | awk -F , '/^"Shapes.covered.*"optimizer"/ { last = $NF } END { print last + 0 }'
}

receivers_are_inlined() {
    (($(inlined_calls) >= 4))
}

covered_is_optimized() {
    history_has Shapes.covered 'compiled by optimizer'
}

# bench_until PROGRAM CONDITION [OPTION]...: the harness compares each round with the first.
bench_until() {
    for milliseconds in 400 800 1600 3200 6400 12800; do
        run "${@:3}" Harness "$1" warm "$milliseconds" >/dev/null
        "$2" && return
    done
    return 1
}

profile_guides_inlining() {
    bench_until Shapes receivers_are_inlined
    contains "$(emprof export --format inline-csv "$PROFILE")" ';optimize:'
    bench_until Shapes covered_is_optimized -Xem:server_static
    same 0 "$(inlined_calls)"
}
check "interface calls are inlined with a profile, and not without" profile_guides_inlining

covered_is_warmed() {
    history_has Shapes.covered 'hot in the saved profile.*compiled by optimizer' && receivers_are_inlined
}

warmed_by_emvm() {
    bench_until Shapes covered_is_optimized -Xem:server
    mv "$PROFILE" saved.emprof
    bench_until Shapes covered_is_warmed -Xem:server -XX:em.profile.in=saved.emprof
}
check "a saved profile sends a method to the optimiser, with its receivers" warmed_by_emvm

crc_skips_a_step() {
    history_has Bits.crc 'hot in the saved profile.*compiled by optimizer' &&
        ! history_has Bits.crc 'compiled by quick'
}

warmed_by_openjdk() {
    emprof record -o saved.emprof -- java -cp "$TMP/classes" Harness Bits run 10 >/dev/null
    bench_until Bits crc_skips_a_step -XX:em.profile.in=saved.emprof -Xem:server
}
check "a profile from OpenJDK does so too" warmed_by_openjdk

receivers_are_learned() {
    emprof record -o saved.emprof -- java -cp "$TMP/classes" Harness Shapes run 10 >/dev/null
    bench_until Shapes covered_is_warmed -Xem:server -XX:em.profile.in=saved.emprof
}
check "receivers that a saved profile lacks are learned first" receivers_are_learned

huge_method_is_refused() {
    {
        echo 'class Huge { public static void main(String[] a) { int x = 0;'
        printf 'x += x * %d + 1;\n' {1..1200}
        echo 'System.out.println(x); } }'
    } >Huge.java
    compile_java Huge.java
    same "$(run_in_java Huge)" "$(run "$FIRST" "$OPTIMIZE" Huge)"
    history_has Huge.main 'over 8,000 bytes'
    same "$(run_in_java Huge)" "$(run "$FIRST" Huge)"
    nothing_failed
}
check "the optimiser refuses a huge method, which the quick step compiles" huge_method_is_refused

bad_switch_is_named() {
    contains "$(run "$FIRST" "$OPTIMIZE" -XX:emvm.compiler.optimize=maybe Looping 1)" \
        "emvm.compiler.optimize cannot be 'maybe'; allowed are on, off"
}
check "a mistaken switch is named" bad_switch_is_named

example_runs() {
    contains "$(run Tiers)" "times as fast as the start"
    nothing_failed
}
check "the example runs" example_runs
