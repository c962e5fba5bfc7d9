#!/bin/bash
# Usage: emprof.sh [METHODS]
# The time and memory of `emprof top` on a large profile, beside jq ranking the same file.
set -euo pipefail
cd "$(dirname "$0")/.."
methods=${1:-100000}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cc -std=c11 -pthread -D_GNU_SOURCE -Ibuild/include tests/emprof/mockvm.c -o "$work/mockvm" \
    -Lbuild/lib -Wl,-rpath,"$PWD/build/lib" -lem
"$work/mockvm" -r "$methods" "$work/large.emprof" org/example/application/Generated compute 7

# Seconds and kilobytes of the median run of three.
measure() {
    for _ in 1 2 3; do
        { command time -f '%e %M' "$@" "$work/large.emprof" >/dev/null; } 2>&1
    done | sort -n | sed -n 2p
}

ours=$(measure build/bin/emprof top)
theirs=$(measure jq -n '[inputs | select(.opcodes) | {method, opcodes}] | sort_by(-.opcodes)[:20]')
echo measure,libem,baseline,ratio
awk -v methods="$methods" '{
    printf "top_%s_methods_seconds,%.2f,%.2f,%.2f\n", methods, $1, $3, $3 / $1
    printf "top_%s_methods_megabytes,%.0f,%.0f,%.2f\n", methods, $2 / 1000, $4 / 1000, $4 / $2
}' <<<"$ours $theirs"
