#!/bin/bash
# Which edits of a Java program pass diff's limits, and what a failure names.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

# edited SCRIPT [JVM OPTION]: records Ledger, after sed's SCRIPT, as new.emprof.
edited() {
    sed "$1" "$TOP/tests/emprof/java/Ledger.java" >Ledger.java
    javac -J-XX:TieredStopAtLevel=1 Ledger.java
    emprof record --jdk -o new.emprof -- java "${@:2}" Ledger
}
edited '' && mv new.emprof old.emprof || exit

by_total() {
    emprof diff --max-growth 5 "$@" old.emprof new.emprof
}

by_method() {
    emprof diff --include Ledger --max-method-growth 5 old.emprof new.emprof
}

copying() {
    edited s/LinkedList/ArrayList/
    fails 3 "bytes copied), more than the limit of 5%; the likely cause is Ledger.drain()V, whose code has changed" by_total
    by_total --format json >report.json || true
    same '[true,"Ledger.drain()V",true]' "$(jq -c '[.change < 0, .cause, .copied.complete]' report.json)"
    same $((4 * 20000 * 19999 / 2)) "$(jq '.copying[0].change' report.json)"
    fails 3 "| Copied more |" by_total --format markdown
    by_total --min-change 1000000000
}
check "a queue that copies fails, though it runs fewer opcodes" copying

allocating() {
    edited 's/byte\[16]/byte[16_016]/'
    fails 3 "most of all in Ledger.note()V, from 3,200 to 1,603,200 bytes allocated" by_total
    edited 's/byte\[16]/byte[64]/'
    by_total
}
check "much more allocation fails with the same opcodes, and a little passes" allocating

bulk_copy() {
    edited 's/for .*ROW\[i - 1].*/System.arraycopy(ROW, 1, ROW, 0, ROW.length - 1);/'
    by_total --format json >report.json
    same $((100 * 999 * 4)) "$(jq '.copying[0].change' report.json)"
    by_method
}
check "a loop that becomes System.arraycopy passes" bulk_copy

cause() {
    edited s/HashSet/ArrayList/
    fails 3 "the likely cause is Ledger.lookUp(I)V, whose code has changed; most of all in java/" by_total
    fails 3 "Cause    Ledger.lookUp(I)V" by_total
    edited '' -Dnames=20000
    fails 3 "the likely cause is Ledger.lookUp(I)V; most of all in java/" by_total
}
check "the cause is the changed method, and not its unchanged helper; with no change, the program's own" cause

moved() {
    edited 's/sum += .*/sum += term(i);/; s/^}/static int term(int i) { return ROW[i] * 3 + i; } }/'
    by_method
    emprof diff --include Ledger --max-method-growth 5 new.emprof old.emprof
    edited 's/^        int sum = 0;/return whole(); } static int whole() { int sum = 0;/'
    by_method
    edited 's/shift()/slide()/'
    by_method
}
check "a method that is extracted, inlined or renamed passes the limit on methods" moved

not_moved() {
    edited 's/^            note();/& again();/; s/^}/static void again() { for (int i = 0; i < 500; i++) ROW[i]++; } }/'
    fails 3 "most of all in Ledger.again()V" by_method
    edited 's/sum += .*/sum += term(i);/; s/^}/static int term(int i) { for (int j = 0; j < 3; j++) i ^= j; return ROW[0] * 3 + i; } }/'
    fails 3 "most of all in Ledger.term(I)I" by_method
    edited 's/for .*ROW\[i - 1].*//; s/ROW\[i] \* 3/& + ROW[i] * ROW[i] * ROW[i]/'
    fails 3 "most of all in Ledger.sum()I" by_method
}
check "new work fails it, also within an extracted method, or beside a saving elsewhere" not_moved
