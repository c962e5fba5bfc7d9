# shellcheck shell=bash
# What the agent's tests share. Their Java programs are in java/, and are compiled into ./classes.
# shellcheck source=tests/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

SOURCES=$TOP/tests/openjdk/java
ASM=/usr/share/java/asm.jar:/usr/share/java/asm-tree.jar
ECJ=(-cp "$ECJ_JARS" org.eclipse.jdt.internal.compiler.batch.Main -16 -proc:none -nowarn)
export ASM ECJ

compile() {
    local name files=()
    for name; do files+=("$SOURCES/$name.java"); done
    javac -J-XX:TieredStopAtLevel=1 -g -cp "$ASM" -d classes "${files[@]}"
}

# on_jdk_25 NAME COMMAND...
on_jdk_25() {
    if [[ -n $NEWEST_JAVA_HOME ]]; then
        JAVA=$NEWEST_JAVA_HOME/bin/java check "$@"
    else
        skip "$1" "install JDK 25 or micromamba, or set NEWEST_JAVA_HOME"
    fi
}

# on_each_jdk NAME COMMAND...: one test for each JDK, whose launcher is $JAVA.
on_each_jdk() {
    JAVA=$JAVA_HOME/bin/java check "$1, on JDK $JDK_VERSION" "${@:2}"
    on_jdk_25 "$1, on JDK 25" "${@:2}"
}

# profiled OPTIONS JAVA_ARGUMENT...: runs under the agent, which writes libem.emprof.
profiled() {
    rm -f libem.emprof
    "${JAVA:-java}" "-agentpath:$AGENT=$1" "${@:2}"
}

one_line() {
    tr -s ' \n' ' '
}

# figure NAME [FILE]
figure() {
    emprof stats "${2:-libem.emprof}" | sed -n "s/^$1=//p"
}

# counts PATTERN: method,calls,opcodes for the matching methods that ran, by name.
counts() {
    emprof top --format csv -n 0 libem.emprof | cut -d, -f1-3 | grep -E "$1" | grep -vE ',0?,0?$' | sort
}

# eventually COMMAND...: tries until it succeeds; the limit is only there to end a failing test.
eventually() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline))
        sleep 0.1
    done
}

# start OPTIONS JAVA_ARGUMENT...: runs a program that answers each line it reads with a line.
start() {
    rm -f libem.emprof
    coproc PROGRAM { exec "${JAVA:-java}" "-agentpath:$AGENT=$1" "${@:2}"; }
    PID=$PROGRAM_PID
    # A JVM that outlived its test would save its profile into the next one.
    trap 'kill "$PID" 2>/dev/null && wait "$PID" || true' EXIT
}

# ask LINE: the answer is in $REPLY.
ask() {
    echo "$1" >&"${PROGRAM[1]}"
    read -r -t 120 <&"${PROGRAM[0]}"
}

dump() {
    jcmd "$PID" JVMTI.data_dump >/dev/null
}

# dump_shows NAME LEAST
dump_shows() {
    dump && (($(figure "$1") >= $2))
}
