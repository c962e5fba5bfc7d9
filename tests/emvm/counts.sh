#!/bin/bash
# What the interpreter counts: the same as the OpenJDK agent, into every kind of collector.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/emvm/programs.bash
source "$TOP/tests/emvm/programs.bash"

compile_programs
javac -d classes "$TOP/tests/emvm/java/Echo.java" || exit

# The method, calls and opcodes of each application method that ran.
counts() {
    emprof top --format csv -n 0 "$1" | grep -E '^"?(programs|org)/' | cut -d, -f1-3 |
        grep -v ',0,0$' | sort
}

both_hosts_agree() {
    outcome "$1" emvm -Xem:counting -XX:em.profile.out=emvm.emprof >/dev/null
    outcome "$1" emprof record -Xem:exact -o java.emprof -- java >/dev/null
    contains "$(counts emvm.emprof)" "programs/$1.main([Ljava/lang/String;)V,1,"
    same "$(counts java.emprof)" "$(counts emvm.emprof)"
    checksum java.emprof "$1"
    same "$(checksum java.emprof "$1")" "$(checksum emvm.emprof "$1")"
    rm emvm.emprof java.emprof
}

checksum() {
    jq -c --arg main "programs/$2.main([Ljava/lang/String;)V" \
        'select(.method == $main and .checksum) | .checksum' "$1" | grep .
}

# The work of three programs depends on timing or on the heap. Handles defines hidden classes, which
# HotSpot does not show to an agent.
for name in "${PROGRAMS[@]}"; do
    [[ $name == @(Threads|Copying|Limits|Handles) ]] ||
        check "both hosts count the same in $name" both_hosts_agree "$name"
done

threads_lose_no_counts() {
    outcome Threads emvm -Xem:counting -XX:em.profile.out=threads.emprof >/dev/null
    contains "$(counts threads.emprof)" "programs/Threads.add(I)V,240000,"
}
check "threads lose no counts" threads_lose_no_counts

prints_hottest_methods() {
    local report
    report=$(emvm -Xem:counting -XX:em.report=top -XX:em.report.limit=500 -cp classes Echo 2>&1)
    contains "$report" "opcodes executed"
    grep -E '% +[0-9.]+% +5,000 +1,000 .*Echo.add' <<<"$report"
}
check "it prints its hottest methods at exit" prints_hottest_methods

interpreter_counts_nothing() {
    emvm -Xem:interpreter -XX:em.profile.out=none.emprof -cp classes Echo
    contains "$(emprof stats none.emprof)" $'profiles_created=0\n'
}
check "the interpreter configuration makes no profile" interpreter_counts_nothing

# Prints Echo's methods from a run with a collector of this type.
collect() {
    local type=$1
    shift
    emvm -Xem:interpreter -XX:interpreter.genProfile=own "-XX:own.profilerType=$type" "$@" \
        -XX:em.profile.out=own.emprof -cp classes Echo >/dev/null
    jq -c 'select(.method // "" | startswith("Echo."))' own.emprof
}

ADD='"calls":1000,"opcodes":5000'

check "an entry-backedge collector" \
    contains "$(collect EB_PROFILER)" '"calls":1,"top_backedge":1000,'
check "a block collector" \
    contains "$(collect BLOCK_PROFILER)" '"block_counts":"0 1,1 1001,2 1000,3 100,4 900,5 1000,6 1"'
check "a value collector" contains "$(collect VALUE_PROFILER)" \
    '[{"name":"java/lang/Integer","count":900},{"name":"java/lang/Long","count":100}]'
check "plain counters" contains "$(collect EDGE_PROFILER)" "$ADD"
check "striped counters" contains "$(collect EDGE_PROFILER -XX:own.counters=STRIPED)" "$ADD"

counts_nothing_when_disabled() {
    local methods
    methods=$(collect EDGE_PROFILER -XX:own.counting=DISABLED)
    contains "$methods" Echo.add
    same 0 "$(jq -s 'map(.calls // 0) | add' <<<"$methods")"
}
check "a disabled collector" counts_nothing_when_disabled

# No tick comes in time, so only the interpreter's own report can make the method hot.
reports_thresholds() {
    same hot "$(collect EB_PROFILER -XX:own.mode=SYNC -XX:own.entryThreshold=500 \
        -XX:own.tbsInitialTimeout=60min | jq -r 'select(.calls == 1000) | .state')"
}
check "a SYNC collector" reports_thresholds

filtered_methods_run() {
    emvm -Xem:counting -XX:main.filter=-Echo -XX:em.profile.out=some.emprof -cp classes Echo |
        grep 499500
    contains "$(emprof why some.emprof Echo.add)" filter
}
check "a method that no chain accepts runs uncounted" filtered_methods_run
