#!/bin/bash
# Usage: examples/steer.sh PROFILE [RUNS]
# Times javac on the sources of JavaFX's base module, with HotSpot as it comes and steered. Then
# saves the profile of one more steered run. `scripts/run --steer` builds first.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
emprof=$top/build/bin/emprof
profile=$1 runs=${2:-3}
export LC_ALL=C.UTF-8

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
(cd "$work" && jar -xf /usr/share/openjfx/lib/src.zip javafx.base)
find "$work/javafx.base" -name '*.java' ! -name module-info.java -printf '"%p"\n' >"$work/sources"

# compile [WRAPPER]...: shows javac's remarks only if it fails.
compile() {
    "$@" javac -d "$work/classes" "@$work/sources" >"$work/log" 2>&1 || { cat "$work/log" >&3 && false; }
} 3>&1

# median FILE COLUMNS: of the sums of those columns.
median() {
    awk "{ printf \"%.2f s\\n\", $2 }" "$1" | sort -g | sed -n "$(((runs + 1) / 2))p"
}

echo "javac compiles $(wc -l <"$work/sources") files of JavaFX; the median of $runs runs:"
TIMEFORMAT='%R %U %S'
for ((i = 0; i < runs; i++)); do
    { time compile; } 2>>"$work/default"
    { time compile "$emprof" run --; } 2>>"$work/steered"
done
row='%-8s %10s %15s\n'
# shellcheck disable=SC2016,SC2059
{
    printf "$row" HotSpot "wall time" "processor time"
    for name in default steered; do
        printf "$row" "$name" "$(median "$work/$name" '$1')" "$(median "$work/$name" '$2 + $3')"
    done
}
compile "$emprof" run -o "$profile" --
