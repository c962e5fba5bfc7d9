# shellcheck shell=bash disable=SC2034
# Sourced by the suites that measure emvm. It compiles bench/java into $work, which goes at the end,
# and sets `programs` to the suite's arguments, or to all of them.
set -euo pipefail
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=bench/jdk.bash
source "$top/bench/jdk.bash"
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
javac -d "$work" "$top"/bench/java/*.java
programs=("$@")
(($#)) || mapfile -t programs < <(java -cp "$work" Harness list)

median() {
    sort -g | awk '{ all[NR] = $1 } END { printf "%.0f\n", all[int((NR + 1) / 2)] }'
}

# compare MEASURE OURS THEIRS: the medians of two cases, whose figures are in $work/CASE.figures.
compare() {
    echo "$1 ${program:?} $(median <"$work/$2.figures") $(median <"$work/$3.figures")"
}

# Reads "MEASURE PROGRAM LIBEM BASELINE", in nanoseconds. Prints a row of CSV in milliseconds for
# each, and then each measure's geometric mean. A PROGRAM of - gets no row of its own.
report() {
    awk 'BEGIN { print "measure,libem,baseline,ratio" }
        function row(name, ours, theirs) {
            printf "%s,%.3f,%.3f,%.2f\n", name, ours / 1e6, theirs / 1e6, theirs / ours
            fflush()
        }
        !($1 in count) { order[++measures] = $1 }
        $2 != "-" { row($1 "/" $2, $3, $4) }
        { count[$1]++; ours[$1] += log($3); theirs[$1] += log($4) }
        END {
            for (i = 1; i in order; i++) {
                name = order[i]
                row(name, exp(ours[name] / count[name]), exp(theirs[name] / count[name]))
            }
        }'
}
