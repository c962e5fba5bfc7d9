#!/bin/bash
# Usage: bench/agent.sh [warm|libraries|threads|whole|cold]...
# The OpenJDK agent against a plain JVM, and against JaCoCo in the rows that end in _vs_jacoco.
# The ratio is baseline over libem, so a cost of 1.25 times reads 0.80.
#
#   warm      ns a round: the geometric mean, over bench/java, of the median of $RUNS (3) warm runs
#   libraries the same, for each of XZ for Java, Rhino and H2
#   threads   the same, with two threads in the same code
#   whole     ms for a run of about 5 s, with start-up, flushes and saving: the median of 3
#   cold      ms for one run of ecj, with rewriting and saving: the median of 5
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
PATH=$(sed -n 's/^JAVA_HOME = //p' "$top/build/obj/Makefile")/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

jars=/usr/share/java
path=classes:$jars/xz.jar:$jars/js.jar:$jars/h2.jar:$jars/eclipse-jdt-core.jar
javac -cp "$path" -d classes "$top"/bench/java/*.java "$top"/bench/agent/*.java
jar -xf $jars/org.jacoco.agent.jar jacocoagent.jar
mapfile -t small < <(java -cp classes Harness list)

# drive CASE ARGUMENT...
drive() {
    local agent=("-agentpath:$top/build/lib/libem/libemagent.so=-Xem:$1")
    [[ $1 != plain ]] || agent=()
    [[ $1 != jdk ]] || agent=("${agent[0]%jdk}exact,--jdk" -XX:-{OptimizeStringConcat,OmitStackTraceInFastThrow,DontCompileHugeMethods})
    [[ $1 != jacoco ]] || agent=(-javaagent:jacocoagent.jar=append=false)
    java "${agent[@]}" "-Dsources=$top/bench/java" -cp "$path" Drive "${@:2}"
}

milliseconds() {
    local started
    started=$(date +%s%N)
    drive "$@"
    echo $((($(date +%s%N) - started) / 1000000))
}

# Each case's figures gather in a file of its name. The cases take turns, so that drift hits all.
# sample CASES COMMAND ARGUMENT...
sample() {
    local name
    for name in $1; do "$2" "$name" "${@:3}" >>"$name.figures"; done
}

geometric_mean() {
    awk '{ sum += log($1) } END { printf "%.0f", exp(sum / NR) }' "$1.figures"
}

median() {
    sort -n "$1.figures" | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

# report MEASURE SUMMARY CASE...
report() {
    local name baseline suffix
    for name in "${@:3}"; do
        for baseline in plain jacoco; do
            [[ -f $baseline.figures ]] || continue
            suffix=_vs_$baseline
            awk -v measure="${name}_$1${suffix%_vs_plain}" -v ours="$("$2" "$name")" \
                -v theirs="$("$2" $baseline)" \
                'BEGIN { printf "%s,%d,%d,%.3f\n", measure, ours, theirs, theirs / ours }'
        done
    done
    rm ./*.figures
}

# Adds the median of several runs to each case's figures.
# sample_warm CASES PROGRAM MILLISECONDS THREADS
sample_warm() {
    local name
    for _ in $(seq "${RUNS:-3}"); do
        for name in $1; do drive "$name" warm "${@:2}" >>"$name.runs.figures"; done
    done
    for name in $1; do median "$name.runs" >>"$name.figures"; done
    rm ./*.runs.figures
}

warm() {
    local program cases="plain adaptive exact periodic jacoco"
    for program in "${small[@]}"; do sample_warm "$cases" "$program" 1500 1; done
    report warm geometric_mean adaptive exact periodic
}

libraries() {
    local program
    for program in Xz Rhino H2; do
        sample_warm "plain adaptive exact periodic jdk jacoco" $program 9000 1
        report "warm_${program,,}" geometric_mean adaptive exact periodic jdk
    done
}

threads() {
    local program
    for program in "${small[@]}"; do sample_warm "plain exact" "$program" 1500 2; done
    report two_threads geometric_mean exact
}

whole() {
    for _ in 1 2 3; do sample "plain adaptive" milliseconds rounds 350 "${small[@]}"; done
    report whole_run median adaptive
    for _ in 1 2 3; do sample "plain adaptive" milliseconds rounds 25 Ecj; done
    report whole_run_ecj median adaptive
}

cold() {
    for _ in 1 2 3 4 5; do sample "plain adaptive exact jdk jacoco" milliseconds rounds 1 Ecj; done
    report cold_ecj median adaptive exact jdk
}

echo measure,libem,baseline,ratio
(($#)) || set -- warm libraries threads whole cold
for part; do
    case $part in
    warm) warm ;;
    libraries) libraries ;;
    threads) threads ;;
    whole) whole ;;
    cold) cold ;;
    *) echo "Usage: scripts/bench agent [warm|libraries|threads|whole|cold]..." >&2 && exit 2 ;;
    esac
done
