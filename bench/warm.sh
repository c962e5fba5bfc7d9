#!/bin/bash
# Usage: scripts/bench warm [-n REPEATS] [-j MS] [-w SECONDS] [-m SECONDS] [-v NAME=COMMAND]... [java|tomcat]...
# The warm speed of any JVMs, beside the first.
#   java    the milliseconds of a round of each of bench/java, and their geometric mean
#   tomcat  requests a second and the 99th percentile of latency, for a JSON service under wrk on loopback
#   -n  runs of each, 3 by default. The VMs take turns, and another starts each turn, so that drift hits all.
#   -j  how long each of bench/java runs, 4000 by default. The last quarter is measured.
#   -w  how long Tomcat is under load before it is measured, 60 by default.
#   -m  how long Tomcat is measured, 15 by default.
#   -v  a VM to run in place of default HotSpot and C1, such as -v 'serial=java -XX:+UseSerialGC'.
# A row has a median, the spread of its runs (range over median), and its time over the first VM's. For
# throughput that is the time of a request, so a lower ratio is better in every row.
set -euo pipefail

usage() {
    sed -n '2s/^# //p' "$0" >&2
    exit 2
}

repeats=3 java_ms=4000 warming=60 measuring=15 vms=()
while getopts n:j:w:m:v: option; do
    case $option in
    n) repeats=$OPTARG ;;
    j) java_ms=$OPTARG ;;
    w) warming=$OPTARG ;;
    m) measuring=$OPTARG ;;
    v) vms+=("$OPTARG") ;;
    *) usage ;;
    esac
done
parts=("${@:OPTIND}")
((${#parts[@]})) || parts=(java tomcat)
((${#vms[@]})) || vms=(hotspot=java "c1=java -XX:TieredStopAtLevel=1")
for number in "$repeats" "$java_ms" "$warming" "$measuring"; do [[ $number =~ ^[1-9][0-9]*$ ]] || usage; done
for part in "${parts[@]}"; do [[ $part =~ ^(java|tomcat)$ ]] || usage; done
for vm in "${vms[@]}"; do [[ $vm =~ ^[[:alnum:]_-]+=. ]] || usage; done
[[ -z $(printf '%s\n' "${vms[@]%%=*}" | sort | uniq -d) ]] || usage

set --
# shellcheck source=bench/vm.bash
source "$(dirname "$0")/vm.bash"
# shellcheck source=bench/warm/tomcat.bash
source "$top/bench/warm/tomcat.bash"

# take_turns FUNCTION: calls FUNCTION NAME COMMAND... for each VM and repeat.
take_turns() {
    local i first vm command
    for ((i = 0; i < repeats; i++)); do
        first=$((i % ${#vms[@]}))
        for vm in "${vms[@]:first}" "${vms[@]:0:first}"; do
            read -ra command <<<"${vm#*=}"
            "$1" "${vm%%=*}" "${command[@]}"
        done
    done
}

run_java() {
    "${@:2}" -cp "$work" Harness "$program" warm "$java_ms" >"$work/round"
    awk -v run="java/$program $1" 'END { print run, $1 / 1e6, "ms" }' "$work/round"
}

run_tomcat() {
    local rate p99
    start_tomcat "${@:2}"
    # The first second ends with closed connections, so that the measured load takes no new path.
    load_tomcat 1
    ((warming == 1)) || load_tomcat $((warming - 1))
    load_tomcat "$measuring"
    stop_tomcat
    read -r _ rate p99 < <(grep '^result ' "$work/load")
    echo "tomcat/throughput $1 $rate requests/s"
    echo "tomcat/p99 $1 $p99 ms"
}

for part in "${parts[@]}"; do
    if [[ $part == java ]]; then
        for program in "${programs[@]}"; do take_turns run_java; done
    else
        prepare_tomcat
        take_turns run_tomcat
    fi
done >"$work/runs"
awk -f "$top/bench/apps/median.awk" -f "$top/bench/warm/report.awk" "$work/runs"
