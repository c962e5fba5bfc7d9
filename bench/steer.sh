#!/bin/bash
# Usage: scripts/bench steer [-j JAVA] [apps|one-core|warm [ARGUMENT]...]
# Steered HotSpot beside default HotSpot, C1 alone, and two fixed settings (bench/steer/fixed.c).
#   -j        the java to run, in place of the one that libem was built with
#   apps      runs the suite of that name, with the arguments; as does warm
#   one-core  runs apps at medium length, pinned to one core
# With none of these, it runs all three.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=bench/jdk.bash
source "$top/bench/jdk.bash"
java=$jdk/bin/java
if [[ ${1:-} == -j && $# -ge 2 ]]; then
    java=$2
    shift 2
fi
if [[ ! ${1:-apps} =~ ^(apps|one-core|warm)$ ]]; then
    sed -n '2s/^# //p' "$0" >&2
    exit 2
fi

fixed=$top/build/fixed.so
cc -O2 -D_GNU_SOURCE -shared -fPIC -I"$top" -I"$jdk"/include{,/linux} -o "$fixed" \
    "$top"/{bench/steer/fixed.c,hosts/openjdk/base/vm_tables.c}
vms=(-v "hotspot=$java" -v "steer=$java -agentpath:$top/build/lib/libem/libemagent.so=-Xem:steer"
    -v "c1=$java -XX:TieredStopAtLevel=1" -v "fixed16=$java -agentpath:$fixed=16,19"
    -v "fixed19=$java -agentpath:$fixed=19,21")

for part in ${1:-apps one-core warm}; do
    if [[ $part == one-core ]]; then
        core=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
        taskset -c "$core" "$top/bench/apps.sh" -l medium "${vms[@]}" "${@:2}"
    else
        "$top/bench/$part.sh" "${vms[@]}" "${@:2}"
    fi
done
