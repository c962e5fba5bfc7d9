# shellcheck shell=bash
# Sourced after lib.sh by the tests that run java/Work.java, each in an empty folder of its own.
javac -J-XX:TieredStopAtLevel=1 --release 17 -d "$TMP/classes" "$TOP/tests/emprof/java/Work.java" || exit
export CLASSPATH=$TMP/classes
exec </dev/null
cases=0

# apart NAME COMMAND...
apart() {
    mkdir "$TMP/case$((++cases))"
    cd "$TMP/case$cases" && check "$@"
}

on_newest() {
    PATH=$NEWEST_JAVA_HOME/bin:$PATH "$@"
}

# apart_on_each_jdk NAME COMMAND...
apart_on_each_jdk() {
    apart "$1, on JDK $JDK_VERSION" "${@:2}"
    if [[ -n $NEWEST_JAVA_HOME ]]; then
        apart "$1, on JDK 25" on_newest "${@:2}"
    else
        skip "$1, on JDK 25" "there is no JDK 25"
    fi
}

# steps [FILE]: how often Work.step was called.
steps() {
    emprof top --format csv -n 0 "${1:-libem.emprof}" 2>/dev/null | grep '^Work.step' | cut -d, -f2
}

# serve COMMAND...: starts Work, whose id is then $PID, and waits until it runs.
serve() {
    coproc SERVER { exec "$@"; }
    PID=$SERVER_PID
    trap 'kill -KILL "$PID" 2>/dev/null || true' EXIT
    work 0
}

work() {
    echo "$1" >&"${SERVER[1]}"
    read -r -t 120 _ <&"${SERVER[0]}"
}

end_server() {
    kill "-$1" "$PID"
    wait "$PID" || true
}

files() {
    find . -mindepth 1 -printf '%P\n' | sort | xargs
}
