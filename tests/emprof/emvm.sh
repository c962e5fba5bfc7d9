#!/bin/bash
# The exports on real profiles from emvm, which have the class library's methods and real compiles.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/emprof/browser.bash
source "$TOP/tests/emprof/browser.bash"

SOURCE=$TOP/bench/java
javac -d classes "$SOURCE"/*.java || exit
emvm -Xem:counting -XX:em.profile.out=counted.emprof -cp classes Harness Json run 1 >/dev/null || exit

export_as() {
    emprof export --format "$1" --source "$SOURCE" -o "$2.$1" "$2.emprof"
}

coverage() {
    fails 0 "is not in the folders" export_as lcov counted
    same "Dice.java Harness.java Json.java" \
        "$(sed -n 's|^SF:.*/||p' counted.lcov | grep -vx Program.java | xargs)"
    genhtml --branch-coverage -o coverage counted.lcov
    grep -F 'Json.peek()C' coverage/java/Json.java.func.html
    contains "$(emprof export --format lcov counted.emprof)" SF:java/lang/String.java
}
check "lcov: genhtml takes the program's files, without the class library's" coverage

costs() {
    export_as callgrind counted
    same "$(emprof top --format json counted.emprof | jq .opcodes)" \
        "$(awk '/^calls=/ { getline; next } /^0x/ { sum += $3 } END { printf "%d", sum }' counted.callgrind)"
    same "" "$(callgrind_annotate --auto=yes counted.callgrind 2>&1 >/dev/null)"
}
check "callgrind: every opcode is accounted for" costs

graphs() {
    export_as dot counted
    contains "$(dot -Tsvg counted.dot)" "Json.peek()C"
}
check "dot: Graphviz draws the hottest methods" graphs

# Compiles happen when they happen, so the run grows until it has the one that the page needs.
optimise() {
    for rounds in 25 100 400 1600 6400; do
        emvm -XX:em.profile.out=tiers.emprof -cp classes Harness Shapes run $rounds
        [[ $(emprof why tiers.emprof Shapes.covered) == *"recompiled by optimizer"* ]] && return
    done
    return 1
}

compiles() {
    optimise
    for format in trace inline-csv html; do export_as $format tiers; done
    same 0 "$(jq -f "$TOP/tests/emprof/nesting.jq" tiers.trace)"
    local slices
    slices=$(jq '[.traceEvents[] | select(.cat == "compiled")] | length' tiers.trace)
    same "$(jq -s 'map(select(.event == "compiled")) | length' tiers.emprof)" "$slices"
    grep -E '^"Shapes\.covered[^,]*,"optimizer",.*translate:.*,[1-9][0-9]*$' tiers.inline-csv
}
check "trace and inline-csv have the compilers' work" compiles
in_browser tiers.html emvm
