#!/bin/bash
# --include and --exclude, in record, top, diff and export.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
exec </dev/null
cat >Sums.java <<'END'
package lib;
public class Sums {
    public static int upTo(int n) { int sum = 0; for (int i = 0; i < n; i++) sum = plus(sum, i); return sum; }
    static int plus(int a, int b) { return a + b; }
    public static long[] boxes(int n) { return new long[n].clone(); }
}
END
echo 'package shopping; public class Cart { public static int size() { return 1; } }' >Cart.java
javac -J-XX:TieredStopAtLevel=1 -d classes Sums.java Cart.java "$TOP/tests/emprof/java/Shop.java" || exit
export CLASSPATH=$TMP/classes
emprof record -o whole.emprof -- java shop.Shop >/dev/null || exit

# of FILTER ARGUMENT...: jq's result for the list that top prints.
of() {
    emprof top --format json -n 0 "${@:2}" | jq -r "$1" | paste -sd ' '
}

classes() {
    of '[.methods[].method | split(".")[0]] | unique[]' "$@"
}

patterns() {
    local own="shop/Shop shop/Shop\$Shelf" name
    for name in shop shop.Shop shop/Shop 'shop.*' 'shop.**' '*.Shop' 'shop.S*'; do
        same "$own" "$(classes --include "$name" whole.emprof)"
    done
    for name in shop.Shop.Shelf "shop/Shop\$Shelf" '*Shelf'; do
        same "shop/Shop\$Shelf" "$(classes --include "$name" whole.emprof)"
    done
    same "$own shopping/Cart" "$(classes --include 'shop*' whole.emprof)"
    same "$own shopping/Cart" "$(classes --exclude lib whole.emprof)"
    same "lib/Sums shopping/Cart" "$(classes --include lib --include shopping whole.emprof)"
    same "lib/Sums shopping/Cart" "$(classes --include 'lib, shopping' whole.emprof)"
    same "shop/Shop" "$(classes --exclude '*Shelf' --include shop whole.emprof)"
}
check "a name is a package or a class, with all that is within it" patterns

mistakes() {
    fails 0 "has no class that fits --include sohp" emprof top --include shop,sohp whole.emprof
    fails 0 "has no class that fits --exclude lbi" emprof top --exclude lbi whole.emprof
    fails 2 "takes a package or a class" emprof top --include , whole.emprof
    fails 1 "has no class that fits" emprof diff --include sohp --max-growth 5 whole.emprof whole.emprof
    fails 0 "has no class that fits --include sohp" emprof record --include sohp -o typo.emprof -- java shop.Shop
    same "$(of .opcodes whole.emprof)" "$(jq -s 'map(.opcodes) | add' typo.emprof)"
}
check "a name that fits nothing is reported, passes no gate, and loses no recording" mistakes

charges() {
    local library
    library=$(of '[.methods[] | select(.method | test("upTo|plus")).opcodes] | add' whole.emprof)
    same "$((library * 3 / 4)) $((library / 4))" "$(of '.methods[:2][].charged' --exclude lib whole.emprof)"
    same "$(of .opcodes whole.emprof) 0" "$(of '.opcodes, .elsewhere' --exclude lib whole.emprof)"
    same "192 80" "$(of '.methods[] | select(.method | test("pack")) | .allocated, .copied' --exclude lib whole.emprof)"
    same "$(of .opcodes whole.emprof)" "$(of '.opcodes + .elsewhere' --include '*Shelf' whole.emprof)"
    emprof top --exclude lib whole.emprof >top.txt
    same "fill count pack" "$(grep -E '% +~' top.txt | grep -oE '[a-z]+\(' | tr -d '(' | xargs)"
    contains "$(cat top.txt)" "as an estimate (~)"
    contains "$(emprof top --by package --exclude lib whole.emprof | grep ' shop$')" "~"
    same "charged $((library * 3 / 4))" "$(emprof top --format csv -n 1 --exclude lib whole.emprof 2>/dev/null | sed 's/.*,//' | xargs)"
}
check "work in other code goes to the methods that led to it, by their calls, and is marked" charges

alike() {
    emprof record --include shop --exclude '*Shelf' -o own.emprof -- java shop.Shop
    finds_nothing '"method":"lib/' own.emprof
    local scope=(--exclude shop.Shop.Shelf --include shop) format
    same "$(of '.methods | tojson' "${scope[@]}" whole.emprof)" "$(of '.methods | tojson' own.emprof)"
    for format in lcov dot; do
        same "$(emprof export --format $format "${scope[@]}" whole.emprof)" "$(emprof export --format $format own.emprof)"
    done
    emprof export --format callgrind "${scope[@]}" -o own.out whole.emprof
    same "$(of .opcodes own.emprof)" "$(callgrind_annotate own.out | awk '/PROGRAM TOTALS/ { print $1 }' | tr -d ,)"
    emprof export --format html "${scope[@]}" -o own.html whole.emprof
    contains "$(cat own.html)" "only some classes are listed"
    finds_nothing 'Sums.plus' own.html own.out
    same "$(of .opcodes own.emprof) 0" "$(emprof diff --format json "${scope[@]}" whole.emprof own.emprof | jq '.old.total, .change' | xargs)"
    fails 1 "not recorded alike" emprof diff --max-growth 5 whole.emprof own.emprof
    emprof merge -o twice.emprof own.emprof own.emprof
    same "$(of '2 * .opcodes, 2 * .elsewhere' own.emprof)" "$(of '.opcodes, .elsewhere' twice.emprof)"
}
check "record, top, diff and export agree, and record leaves the other classes out of its file" alike

unshrunk() {
    local expected
    expected=$(of .opcodes --include shop whole.emprof)
    emprof record --include shop -o 'each-%p.emprof' -- java shop.Shop
    same "$expected" "$(of .opcodes each-*.emprof)"
    mkfifo input
    exec 5<>input
    emprof record --include shop -o late.emprof -- sh -c 'java shop.Shop; java shop.Shop 0 <input >started 5>&- &'
    until [[ -s started ]]; do sleep 0.1; done
    exec 5>&-
    until [[ $(emprof origin late.emprof | grep -c ' ended after') == 2 ]]; do sleep 0.1; done
    same "2 2 2" "$(of '.methods[] | select(.method | test("fill|count|pack")).calls' late.emprof)"
    same "shop/Shop shop/Shop\$Shelf" "$(classes late.emprof)"
}
check "the scope holds for a file of each process, and for a JVM that outlives the command" unshrunk

# ended_by SIGNAL: the exit status of a `record` that gets it while its JVM waits.
ended_by() {
    local status=0 pid jvm
    coproc RUN { exec emprof record --include shop -o signal.emprof -- java shop.Shop 0; }
    pid=$RUN_PID
    read -r -t 120 _ <&"${RUN[0]}"
    jvm=$(pgrep -P "$pid")
    kill "-$1" "$pid"
    wait "$pid" 2>/dev/null || status=$?
    while [[ $(ps -o stat= -p "$jvm" || true) == [^Z]* ]]; do sleep 0.1; done
    echo "$status"
}

as_the_command() {
    fails 7 "" emprof record --include shop -o status.emprof -- java shop.Shop 7
    same typed "$(echo typed | emprof record --include shop -o status.emprof -- cat)"
    fails 1 "cannot run no-such-command" emprof record --include shop -o status.emprof -- no-such-command
    same 143 "$(ended_by TERM)"
    contains "$(emprof top signal.emprof)" shop/Shop.count
    same 137 "$(ended_by KILL)"
}
check "with a scope, the streams, signals and exit status are still the command's" as_the_command
