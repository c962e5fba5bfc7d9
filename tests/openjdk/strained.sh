#!/bin/bash
# A JVM that is short of stack, heap or address space, starts from a cache, or counts its own code.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Strained

RUN=(-cp classes Strained)

# -Xbatch makes the depths repeat.
stack() {
    local plain interpreted options=(-Xbatch -XX:TieredStopAtLevel=3 "${RUN[@]}" depth)
    plain=$("$JAVA" "${options[@]}") interpreted=$("$JAVA" -Xint "${RUN[@]}" depth)
    (($(profiled -Xem:exact "${options[@]}") > interpreted))
    (($(emprof record -- "$JAVA" "${options[@]}") > plain))
    interpreted=$("$JAVA" -Xint "${RUN[@]}" allocating)
    (($(emprof record -- "$JAVA" "${options[@]/depth/allocating}") > interpreted))
    same 0 "$(profiled -Xem:exact -Xss256k "${RUN[@]}" finally)"
}
on_each_jdk "a recursion that fits without record fits with it, and an overflow skips no finally" stack

full_heap() {
    fails 1 OutOfMemoryError profiled -Xem:exact -Xmx16m "${RUN[@]}" leak
    contains "$(counts main)" "Strained.main([Ljava/lang/String;)V,1,"
}
on_each_jdk "a JVM that dies with a full heap leaves its profile" full_heap

crowd() {
    profiled -Xem:exact "${RUN[@]}" crowd
    same "Strained.work(I)I,15000000,60000000" "$(counts work)"
    emprof diff --max-growth 0 libem.emprof libem.emprof
}
check "1,500 live threads lose no count" crowd

churn() {
    profiled -Xem:exact "${RUN[@]}" churn
    same "Strained.work(I)I,17000,68000" "$(counts work)"
    emprof diff --max-growth 0 libem.emprof libem.emprof
}
on_each_jdk "17,000 threads, one after another, share no counters" churn

capped() {
    export MALLOC_ARENA_MAX=2
    ulimit -v 1000000
    profiled -Xem:exact -Xmx32m -XX:CompressedClassSpaceSize=16m -XX:ReservedCodeCacheSize=16m -XX:+UseSerialGC "${RUN[@]}" once
    same "Strained.work(I)I,1,4" "$(counts work)"
}
check "the agent runs in 1 GB of address space" capped

cached() {
    jar -cf app.jar -C classes .
    "$JAVA" -XX:AOTCacheOutput=app.aot -cp app.jar Strained once
    profiled -Xem:exact -XX:AOTMode=on -XX:AOTCache=app.aot -cp app.jar Strained once
    same "Strained.work(I)I,1,4" "$(counts work)"
}
on_jdk_25 "classes from the AOT cache are counted" cached

jdk_total() {
    emprof record --jdk -- "$JAVA" "$@" "${RUN[@]}" library
    emprof top --format json libem.emprof | jq .opcodes
}

with_jdk() {
    local interpreted compiled
    interpreted=$(jdk_total -Xint) compiled=$(jdk_total -Xbatch)
    echo "$interpreted interpreted, $compiled compiled"
    ((compiled > 10000000 && (compiled - interpreted) ** 2 < (compiled / 10000) ** 2))
    contains "$(counts 'TreeMap.merge\(')" ",30000,"
    contains "$(emprof top libem.emprof)" "The JDK's own code is counted, apart from"
}
on_each_jdk "--jdk counts java.base, and within 0.01% whatever HotSpot compiles" with_jdk

checked_jni() {
    same "$("$JAVA" "${RUN[@]}" once 2>&1)" "$(profiled -Xem:exact,--jdk -Xcheck:jni "${RUN[@]}" once 2>&1)"
    same "Strained.work(I)I,1,4" "$(counts '^Strained.work')"
}
on_each_jdk "--jdk draws no warning from -Xcheck:jni" checked_jni

says_what_it_lacks() {
    profiled -Xem:exact,--jdk -XX:+OptimizeStringConcat "${RUN[@]}" once
    fails 1 "-XX:-OptimizeStringConcat" emprof diff --max-growth 1 libem.emprof libem.emprof
    emprof record --jdk -o with.emprof -- java "${RUN[@]}" once
    profiled -Xem:exact "${RUN[@]}" once
    local report
    for report in "top" "top --by class" "top --format csv" "top --format json" "export --format callgrind" \
        "diff libem.emprof"; do
        # shellcheck disable=SC2086
        fails 0 "The JDK's own code is not counted" emprof $report libem.emprof
    done
    fails 1 "not recorded alike" emprof diff --max-growth 1 with.emprof libem.emprof
}
check "reports say whether the JDK is counted, and the gate compares only like with like" says_what_it_lacks

cc -shared -fPIC -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o slow_start.so "$TOP/tests/openjdk/slow_start.c"
slow_start() {
    "$JAVA" "-agentpath:$PWD/slow_start.so" "-agentpath:$AGENT=-Xem:exact" "${RUN[@]}" once
    emprof diff --max-growth 1 libem.emprof libem.emprof
}
on_each_jdk "a thread that is still starting when the agent does is not taken for two" slow_start
