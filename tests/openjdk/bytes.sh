#!/bin/bash
# Bytes allocated, against the JVM's own count, and bytes copied, against sums worked out by hand.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Bytes

# per_round MEMBER ROUNDS NAME...: "NAME BYTES" for each of those methods of Bytes.
per_round() {
    local name
    for name in "${@:3}"; do
        jq -r --arg name "$name" "select(.method == \"Bytes.\(\$name)()V\") | \"\(\$name) \((.$1 // 0) / $2)\"" libem.emprof
    done
}

OWN=(boxes chosen copies joined lambdas nested object primitives references reflected smallBoxes unused)

# The interpreter makes every object that the bytecode asks for. Compiled code does not.
like_the_jvm() {
    local truth
    truth=$("$JAVA" -Xint "$@" -cp classes Bytes 200 | grep -wE "$(IFS='|' && echo "${OWN[*]}")")
    contains "$truth" "smallBoxes 0"
    profiled -Xem:exact -Xint "$@" -cp classes Bytes 2
    same "$truth" "$(per_round allocated 2 "${OWN[@]}")"
    profiled -Xem:exact,--jdk -Xbatch "$@" -cp classes Bytes 20000
    same "$truth" "$(per_round allocated 20000 "${OWN[@]}")"
}
on_each_jdk "bytes allocated are those that the interpreter takes, also once the code is compiled" like_the_jvm
on_each_jdk "the same with wide references" like_the_jvm -XX:-UseCompressedOops
on_jdk_25 "the same with compact headers" like_the_jvm -XX:+UseCompactObjectHeaders

copied() {
    profiled -Xem:exact -cp classes Bytes 3
    same "cloned 400 copies 136 moved 416 object 0 refused 0" "$(per_round copied 3 cloned copies moved object refused | xargs)"
    contains "$(emprof why libem.emprof Bytes.copies)" "504 allocated, 408 copied"
    same "[0,1248]" "$(emprof top --format json -n 0 libem.emprof |
        jq -c '.methods[] | select(.method == "Bytes.moved()V") | [.allocated, .copied]')"
}
on_each_jdk "bytes copied go by the size of the elements, and a copy that is refused has none" copied

# copied_in PATTERN: what a round of added.json copies in the methods that fit.
copied_in() {
    jq --arg name "$1" '[.copying[] | select(.method | test($name)).change] | add / 20000 | round' added.json
}

# What more rounds add is the same in every run, and has all that the JDK did for them.
in_the_jdk() {
    local truth
    truth=$("$JAVA" -Xint -cp classes Bytes 200 | awk '{ sum += $2 } END { print sum }')
    profiled -Xem:exact,--jdk -Xint -cp classes Bytes 100
    mv libem.emprof few.emprof
    profiled -Xem:exact,--jdk -Xbatch -cp classes Bytes 20100
    emprof diff --format json -n 0 few.emprof libem.emprof >added.json
    same "$truth" "$(jq '.allocated.change / 20000 | round' added.json)"
    same $((4 * (15 + 22 + 33 + 49 + 73))) "$(copied_in '^java/util/(ArrayList|Arrays)')"
    same $((300 + 4 * 100)) "$(copied_in 'Unsafe|Buffer|ScopedMemory')"
    same $((2 * (13 + 40))) "$(copied_in 'getChars|StringLatin1')"
}
on_each_jdk "with --jdk, the JDK's collections, strings and buffers count once each" in_the_jdk

window() {
    profiled -Xem:exact -cp classes Bytes 3
    emprof subtract -o none.emprof libem.emprof libem.emprof
    same "[0]" "$(jq -sc 'map(.allocated // 0, .copied // 0) | unique' none.emprof)"
}
check "subtract takes bytes away too" window

old_class() {
    mkdir -p old
    echo 'public class Old { long a, b; public static void main(String[] args) { new Old(); } }' >old/Old.java
    javac -J-XX:TieredStopAtLevel=1 --release 8 old/Old.java
    printf '\x30' | dd of=old/Old.class bs=1 seek=7 conv=notrunc status=none
    profiled -Xem:exact -cp old Old
    same 32 "$(jq -s 'map(.allocated) | add' libem.emprof)"
}
on_each_jdk "a class of Java 1.4, which cannot load a class constant, counts too" old_class

no_room() {
    mkdir -p long
    { echo 'public class Table { static Object o; static void small() { o = new int[4]; }' &&
        echo 'public static void main(String[] args) { small();' &&
        printf 'o = new Object();%.0s' {1..5000} && echo '} }'; } >long/Table.java
    javac -J-XX:TieredStopAtLevel=1 long/Table.java
    profiled -Xem:exact -cp long Table
    same '[[20002,null],[4,32]]' "$(emprof top --format json -n 2 libem.emprof | jq -c '[.methods[] | [.opcodes, .allocated]]')"
    fails 0 "Bytes    left out for 1 method that did not count them" emprof diff --max-growth 0 libem.emprof libem.emprof
    mv libem.emprof exact.emprof
    profiled -Xem:adaptive -cp long Table
    same "null" "$(emprof top --format json libem.emprof | jq '.methods[1].allocated')"
    fails 0 "not compared, since libem.emprof has no count" emprof diff --max-growth 0 libem.emprof exact.emprof
    emprof merge -o both.emprof exact.emprof libem.emprof
    same "null" "$(emprof top --format json both.emprof | jq '.methods[1].allocated')"
    emprof merge --weights 3 -o thrice.emprof exact.emprof
    same 96 "$(emprof top --format json thrice.emprof | jq '.methods[1].allocated')"
}
check "bytes that were not counted are unknown, and the opcodes still count" no_room
