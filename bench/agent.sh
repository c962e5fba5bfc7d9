#!/bin/bash
# Usage: bench/agent.sh [warm|libraries|threads|whole|cold|apps]...
# The OpenJDK agent against a plain JVM, with JaCoCo beside it. The cases take turns, $RUNS (3) times,
# so that drift hits all. A row has the geometric mean, over its programs, of the median run. Its
# cost is that over the plain JVM's, and least and most are the costs in the best and worst turn.
#
#   warm      ns a round of bench/java, over the last third of 1 s
#   libraries ns a round of XZ for Java, Rhino and H2, over the last third of 6 s
#   threads   as warm, with two threads in the same code
#   whole     ms for a run of several seconds, with start-up, flushes and saving
#   cold      ms for one run of ecj, with rewriting and saving
#   apps      ms for a short run of each of bench/apps
#
# With BEFORE=path/to/libemagent.so, that agent's adaptive and exact take turns too.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
PATH=$(sed -n 's/^JAVA_HOME = //p' "$top/build/obj/Makefile")/bin:$PATH
# shellcheck source=bench/apps/programs.bash
source "$top/bench/apps/programs.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

path=classes:$(jars xz js h2):${APP_JARS[ecj]}
javac -cp "$path" -d classes "$top"/bench/java/*.java "$top"/bench/agent/*.java
jar -xf "$(jars org.jacoco.agent)" jacocoagent.jar
mapfile -t small < <(java -cp classes Harness list)
drive=("-Dsources=$top/bench/java" -cp "$path" Drive)

# under CASE JAVA_ARGUMENT...
under() {
    local ours=-agentpath:$top/build/lib/libem/libemagent.so=-Xem agent=()
    case $1 in
    plain) ;;
    jacoco) agent=(-javaagent:jacocoagent.jar=append=false) ;;
    jdk) agent=("$ours:exact,--jdk") ;;
    before_*) agent=("-agentpath:$BEFORE=-Xem:${1#*_}") ;;
    *) agent=("$ours:$1") ;;
    esac
    java "${agent[@]}" "${@:2}"
}

# Debian's JaCoCo prints a stack trace for each sealed class, so output shows only after a failure.
milliseconds() {
    local started
    started=$(date +%s%N)
    under "$@" >output 2>&1 || { tail output >&2 && return 1; }
    echo $((($(date +%s%N) - started) / 1000000))
}

# sample PROGRAM CASES COMMAND ARGUMENT...: adds "PROGRAM CASE TURN FIGURE" to the file of figures.
sample() {
    local turn name figure cases="plain $2"
    for name in ${BEFORE:+adaptive exact}; do [[ $2 != *$name* ]] || cases+=" before_$name"; done
    for turn in $(seq "${RUNS:-3}"); do
        for name in $cases; do
            figure=$("$3" "$name" "${@:4}")
            echo "$1 $name $turn $figure" >>figures
        done
    done
}

# report MEASURE [PROGRAM]
report() {
    grep "^${2:+$2 }" figures | sort -s -n -k 4 | awk -v measure="$1" -f "$top/bench/agent/report.awk" | sort
}

measure() {
    local program
    : >figures
    case $1 in
    warm)
        for program in "${small[@]}"; do
            sample "$program" "adaptive exact periodic jacoco" under "${drive[@]}" warm "$program" 1000 1
        done
        ;;
    libraries)
        for program in Xz Rhino H2; do
            sample $program "adaptive exact periodic jdk jacoco" under "${drive[@]}" warm $program 6000 1
            report "libraries_${program,,}" $program
        done
        ;;
    threads)
        for program in "${small[@]}"; do sample "$program" exact under "${drive[@]}" warm "$program" 1000 2; done
        ;;
    whole)
        sample small adaptive milliseconds "${drive[@]}" rounds 350 "${small[@]}"
        report whole_small small
        sample ecj adaptive milliseconds "${drive[@]}" rounds 25 Ecj
        report whole_ecj ecj
        return
        ;;
    cold) sample ecj "adaptive exact jdk jacoco" milliseconds "${drive[@]}" rounds 1 Ecj ;;
    apps)
        prepare_apps "$work/apps"
        for program in "${APPS[@]}"; do
            choose_app "$program" short
            sample "$program" "adaptive exact jdk jacoco" milliseconds "${APP[@]}"
            report "apps_$program" "$program"
        done
        ;;
    *) sed -n '2s/^# //p' "$top/bench/agent.sh" >&2 && exit 2 ;;
    esac
    report "$1"
}

echo measure,case,figure,plain,cost,least,most
(($#)) || set -- warm libraries threads whole cold apps
for part; do measure "$part"; done
