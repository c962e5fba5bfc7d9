#!/bin/bash
# The recipe for CI of docs/emprof.md, on a project whose build runs JUnit in forked JVMs.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
cp -r --no-preserve=mode "$TOP/tests/emprof/project/." .
export ANT_OPTS=-XX:TieredStopAtLevel=1

record_tests() {
    emprof record --jdk -o "$1" -- ant -q test
}

calls_of() {
    emprof top --format json -n 0 "$1" | jq --arg name "$2" '[.methods[] | select(.method | startswith($name)).calls] | add'
}

one_profile() {
    ant -q compile
    record_tests base.emprof
    same "1 1 2" "$(for name in shop/Orders.distinct shop/Orders.total org/junit/runner/JUnitCore.main; do
        calls_of base.emprof $name
    done | xargs)"
    same 1 "$(calls_of base.emprof org/apache/tools/ant/launch/Launcher.main)"
}
check "a build and the JVMs that it forks leave one profile" one_profile

unchanged() {
    record_tests same.emprof
    emprof diff --max-growth 5 base.emprof same.emprof
}
check "the gate passes an unchanged tree" unchanged

quadratic() {
    sed -i s/HashSet/ArrayList/ src/shop/Orders.java
    rm -r classes
    ant -q compile
    record_tests slow.emprof
    fails 3 "most of all in java/util/ArrayList.indexOfRange" emprof diff --max-growth 5 base.emprof slow.emprof
    contains "$(emprof callers slow.emprof 'java/util/ArrayList.contains(Ljava/lang/Object;)Z')" \
        "10 shop/Orders.distinct"
}
check "the gate fails a HashSet that became an ArrayList, and callers finds the line" quadratic
