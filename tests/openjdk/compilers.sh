#!/bin/bash
# Two large programs, javac and ecj, are rewritten whole and work as before.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile LinkAll

QUICK=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
INPUT=("$TOP"/bench/java/*.java)

# same_output CONFIGURATION COMPILER...
same_output() {
    rm -rf plain probed
    "${JAVA:-java}" "${QUICK[@]}" "${@:2}" -g -d plain "${INPUT[@]}"
    profiled "-Xem:$1" "${QUICK[@]}" "${@:2}" -g -d probed "${INPUT[@]}"
    [[ -s probed/Harness.class ]]
    diff -r plain probed
    (($(figure profiles_created) > 5000))
    [[ $1 != adaptive ]] || (($(figure recompiled) > 100))
}
JAVAC=(-m jdk.compiler/com.sun.tools.javac.Main)
check "javac $JDK_VERSION gives the same bytes under exact" same_output exact "${JAVAC[@]}"
on_jdk_25 "javac 25 gives the same bytes under adaptive" \
    same_output adaptive "${JAVAC[@]}"
check "ecj gives the same bytes under adaptive" same_output adaptive "${ECJ[@]}"

# verifies CONFIGURATION MODULE|JARS: some classes of ecj need Eclipse, with or without the agent.
verifies() {
    local run=("${QUICK[@]}" -cp "classes:$ECJ_JARS" LinkAll "$2") plain
    plain=$("$JAVA" "${run[@]}")
    same "$plain" "$(profiled "-Xem:$1" "${run[@]}")"
    [[ $plain != *VerifyError* ]]
    (($(tail -n 1 <<<"$plain") > 1000 && $(figure profiles_created) > 10000))
    (($(figure methods_skipped) < 20))
}
on_each_jdk "every class of jdk.compiler verifies with exact probes" verifies exact jdk.compiler
JAVA=java check "every class of jdk.compiler verifies with sparse probes" verifies periodic jdk.compiler
JAVA=java check "every class of ecj verifies with exact probes" verifies exact "$ECJ_JARS"
on_jdk_25 "every class of ecj verifies with sparse probes" \
    verifies periodic "$ECJ_JARS"
