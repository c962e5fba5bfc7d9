#!/bin/bash
# Beside JaCoCo, in either order, each tool finds what it finds alone.
# JACOCO_AGENT may name the agent of another release.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Generate

JARS=/usr/share/java
TOOLS=tools:$JARS/org.jacoco.core.jar:$JARS/asm-all.jar
javac -J-XX:TieredStopAtLevel=1 -cp "$TOOLS" -d tools "$TOP/tests/emprof/java/Jacoco.java"
jar -xf $JARS/org.jacoco.agent.jar jacocoagent.jar
java -cp classes Generate "${SEED:-1}" 200 >Tangle.java
javac -J-XX:TieredStopAtLevel=1 -g -d javac Tangle.java
javac -J-XX:TieredStopAtLevel=1 -g --release 8 -d old "$SOURCES/Interfaced.java"
java -XX:TieredStopAtLevel=1 "${ECJ[@]}" -g -d ecj Tangle.java
javac -J-XX:TieredStopAtLevel=1 -cp $JARS/xz.jar -d xz "$TOP"/bench/agent/{Drive,Xz}.java "$TOP/bench/java/Program.java"

theirs() {
    java -XX:TieredStopAtLevel=1 -cp "$TOOLS" Jacoco jacoco.exec "$1" | sort
    rm jacoco.exec
}

ours() {
    jq -c 'select(.method) | del(.checkpoints, .exit_counts)' libem.emprof | sort
    emprof export --format lcov --classes "$1" libem.emprof 2>&1 | grep -v note:
}

# both_right CLASSES ARGUMENT...
both_right() {
    local jacoco="-javaagent:${JACOCO_AGENT:-jacocoagent.jar}=includes=Tangle*:Interfaced*:org.tukaani.*" alone covered
    java "$jacoco" "${@:2}"
    covered=$(theirs "$1")
    grep -q ' 1$' <<<"$covered"
    emprof record -- java "${@:2}"
    alone=$(ours "$1")
    emprof record -- java -Xcheck:jni "$jacoco" "${@:2}"
    same "$covered" "$(theirs "$1")"
    same "$alone" "$(ours "$1")"
    java "$jacoco" "-agentpath:$AGENT=-Xem:exact" "${@:2}"
    same "$covered" "$(theirs "$1")"
    same "$alone" "$(ours "$1")"
}
check "on random control flow from javac" both_right javac -cp javac Tangle
check "on random control flow from ecj" both_right ecj -cp ecj Tangle
check "on interfaces, to which JaCoCo adds methods" both_right old -cp old Interfaced
check "on XZ for Java" both_right $JARS/xz.jar -cp "xz:$JARS/xz.jar" Drive rounds 1 Xz
