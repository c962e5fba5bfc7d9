#!/bin/bash
# The counts are right: by hand, against an independent counter, and with racing threads.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Counted Generate Oracle Racers

by_hand() {
    profiled -Xem:exact -cp classes Counted
    same "$(sort <<'END'
Counted.<init>(I)V,2,12
Counted.<init>(Z)V,2,13
Counted.sum()I,3,297
Counted.countDown(I)I,1,17
Counted.table(I)I,5,21
Counted.lookUp(I)I,3,12
Counted.divide(II)I,2,11
Counted.locked(Ljava/lang/Object;Z)I,2,25
Counted.overrun([I)V,1,38
Counted.leave(Z)V,1,4
END
    )" "$(counts '^Counted\.[^m]')"
}
on_each_jdk "exact counts equal those worked out by hand" by_hand

sparse() {
    profiled -Xem:adaptive -cp classes Counted
    contains "$(emprof top --format csv libem.emprof)" "Counted.overrun([I)V,1,38,"
    same complete "$(emprof top --format json libem.emprof | jq -r '[.methods[].counts] | unique[]')"
    profiled -XX:probed.file=sparse_probes -cp classes Counted
    contains "$(emprof top --format csv libem.emprof | grep overrun)" sampled
    same "Counted.countDown(I)I,1,17 Counted.sum()I,3,297 Counted.table(I)I,5,21" \
        "$(counts '\.(countDown|sum|table)' | xargs)"
    contains "$(counts leave)" "Counted.leave(Z)V,1,"
}
check "adaptive is exact until promotion; sparse probes only where nothing throws, and say so" sparse

java -cp classes Generate "${SEED:-1}" 200 >Tangle.java
javac -J-XX:TieredStopAtLevel=1 -g -d javac Tangle.java
java -XX:TieredStopAtLevel=1 "${ECJ[@]}" -g -d ecj Tangle.java

like_the_oracle() {
    java -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -cp "classes:$ASM" \
        Oracle "$1" Tangle >expected
    same "$(head -n 1 expected)" "$(profiled -Xem:exact -cp "$1" Tangle)"
    same 0 "$(figure methods_skipped)"
    same "$(tail -n +2 expected | sort)" "$(counts ^Tangle)"
    same "$(head -n 1 expected)" "$(profiled -XX:probed.file=sparse_probes -cp "$1" Tangle)"
}
on_each_jdk "random control flow from javac counts as an independent counter says" like_the_oracle javac
check "random control flow from ecj counts as an independent counter says" like_the_oracle ecj

racing() {
    profiled -Xem:exact -cp classes Racers "$1" 5000000 "${@:2}"
    same "Racers.twice(I)I,$(($1 * 5000000)),$(($1 * 20000000))" "$(counts twice)"
}
on_each_jdk "2 threads in one method lose no count" racing 2
on_each_jdk "8 threads in one method lose no count" racing 8
on_jdk_25 "8 virtual threads lose no count" racing 8 virtual

filtered() {
    printf '%s\n' chains=c c.jits=s c.filter=+Counted.sum c.filter=- s.file=exact_probes \
        s.genProfile=p p.profilerType=EDGE_PROFILER >only.emconf
    profiled -Xem:only.emconf -cp classes Counted
    same "Counted.sum()I,3,297" "$(counts ^Counted)"
    contains "$(emprof why libem.emprof Counted.table)" "rejected by the filter on line 4"
}
check "a filter keeps probes out of the methods it rejects" filtered
