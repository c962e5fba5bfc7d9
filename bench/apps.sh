#!/bin/bash
# Usage: scripts/bench apps [-l LENGTH,...] [-n REPEATS] [-k FILE] [-v NAME=COMMAND]... [PROGRAM]...
# Third-party programs as whole processes, on emvm and beside C1 and default HotSpot.
#   -l  of short, medium and long: about 0.5 s, 3 s and 15 s on HotSpot. The default is all three.
#   -n  runs of each, 3 by default. The VMs take turns, and another starts each turn, so that drift hits all.
#   -k  keeps each run as a line of FILE, and does not repeat those that are there. So the same
#       command goes on where it was stopped, and one with a higher -n adds runs. With fewer programs or
#       lengths, it reports on those alone.
#   -v  a VM to run in place of those three, such as -v 'client=emvm -Xem:client'. The first is
#       compared with the others. {profile} in a command stands for the profile of an untimed run
#       of emvm, as in -v 'second=emvm -XX:em.profile.in={profile}'. Commands with the same NAME are
#       a sweep: each runs once, and the fastest is then measured afresh.
# Where a VM is emvm, the default programs leave out maven, math3, re2j, jsoup and bcprov. Maven's forked
# JVM runs under the same command, and its processor time counts.
# A row has medians, the spread of its times (range over median), and its time and processor time over
# the first VM's (ratio and cpu_ratio).
# compiler_busy is the part of the run that emvm spent in compiles. A row whose measure is only a
# length has the geometric means, and the plain means of the percentages, and the highest ratio of a program.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=bench/jdk.bash
source "$top/bench/jdk.bash"
export LC_ALL=C.UTF-8
# shellcheck source=bench/apps/programs.bash
source "$top/bench/apps/programs.bash"

usage() {
    sed -n '2s/^# //p' "$0" >&2
    echo "The lengths are short, medium and long; the programs are ${APPS[*]} ${HOTSPOT_APPS[*]}." >&2
    exit 2
}

lengths=(short medium long) repeats=3 vms=() kept=
while getopts l:n:k:v: option; do
    case $option in
    l) IFS=, read -ra lengths <<<"$OPTARG" ;;
    n) repeats=$OPTARG ;;
    k) kept=$OPTARG ;;
    v) vms+=("$OPTARG") ;;
    *) usage ;;
    esac
done
programs=("${@:OPTIND}")
((${#vms[@]})) || vms=(emvm=emvm "c1=java -XX:TieredStopAtLevel=1" hotspot=java)
[[ " ${vms[*]#*=} " != *" emvm "* && ${vms[*]} != *'{profile}'* ]] || need_emvm
if ((${#programs[@]} == 0)); then
    drop_too_new
    programs=("${APPS[@]}")
    if [[ " ${vms[*]#*=} " == *[\ /]emvm\ * ]]; then
        echo "A VM is emvm, so these are left out: ${HOTSPOT_APPS[*]}." >&2
    else
        programs+=("${HOTSPOT_APPS[@]}")
    fi
fi
[[ $repeats =~ ^[1-9][0-9]*$ ]] || usage
for length in "${lengths[@]}"; do [[ $length =~ ^(quick|short|medium|long)$ ]] || usage; done
for program in "${programs[@]}"; do [[ " ${APPS[*]} ${HOTSPOT_APPS[*]} " == *" $program "* ]] || usage; done
for vm in "${vms[@]}"; do [[ $vm =~ ^[[:alnum:]_-]+=. ]] || usage; done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
kept=${kept:-$work/runs}
: >>"$kept"

# Waits for the first run, so that a report of kept runs needs none of it.
prepare() {
    local name
    [[ ! -d $work/classes ]] || return 0
    for name in "${programs[@]}"; do
        [[ " ${HOTSPOT_APPS[*]} " == *" $name "* ]] || continue
        "$top/scripts/packages" hotspot
        break
    done
    prepare_apps "$work" "${programs[@]}" >&2
}

# The seconds in a file of compiles. Its first column may hold commas, so count from the end.
compile_seconds() {
    awk -F, 'NR == 1 { while ($(NF - back) != "TotalNs") back++; next }
        { sum += $(NF - back) } END { print sum / 1e9 }' "$1"
}

# run NAME=COMMAND: runs the program, and prints "LENGTH PROGRAM NAME SECONDS CPU_SECONDS MB COMPILE_SECONDS".
run() {
    local name=${1%%=*} command start end compiling=-
    read -ra command <<<"${1#*=}"
    command=("${command[@]/'{profile}'/$work/first.emprof}")
    prepare
    choose_app "$program" "$length"
    fork_with "${command[@]}"
    [[ " ${command[*]} " != *[\ /]emvm\ * ]] || command+=("-XX:em.compile.csv=$work/compiles.csv")
    rm -rf "$work"/tmp/* "$work/compiles.csv"
    start=$EPOCHREALTIME
    if ! command time -f '%U %S %M' -o "$work/usage" "${command[@]}" "${APP[@]}" >"$work/output" 2>&1; then
        echo "$program ($length) failed on $name:" >&2
        tail -n 20 "$work/output" >&2
        exit 1
    fi
    end=$EPOCHREALTIME
    [[ -f $work/expected ]] || cp "$work/output" "$work/expected"
    if ! diff "$work/expected" "$work/output" >&2; then
        echo "$program ($length) printed something else on $name than in its first run" >&2
        exit 1
    fi
    [[ ! -s $work/compiles.csv ]] || compiling=$(compile_seconds "$work/compiles.csv")
    awk -v run="$length $program $name" -v start="$start" -v end="$end" -v compiling="$compiling" \
        '{ print run, end - start, $1 + $2, $3 / 1024, compiling }' "$work/usage"
}

# recall TURN NAME=COMMAND: prints the kept run, or fails. Any run of its command serves as a trial.
recall() {
    COMMAND=${2#*=} awk -F '\t' -v app="$length $program " -v name="${2%%=*}" -v turn="$1" '
        index($1, app) == 1 && $3 == ENVIRON["COMMAND"] &&
            (turn == "trial" || ($2 == turn && index($1, app name " ") == 1)) { print $1; found = 1; exit }
        END { exit !found }' "$kept"
}

# measure TURN NAME=COMMAND: as run, unless that turn's run is kept.
measure() {
    ! recall "$@" || return 0
    [[ $2 != *'{profile}'* || -f $work/first.emprof ]] || run "first=emvm -XX:em.profile.out={profile}" >/dev/null
    run "$2" >"$work/run"
    printf '%s\t%s\t%s\n' "$(<"$work/run")" "$1" "${2#*=}" >>"$kept"
    cat "$work/run"
}

# Sets `chosen` to one command for each name: the fastest in a trial, where there are several.
choose_vms() {
    local name vm rivals
    chosen=()
    for name in $(printf '%s\n' "${vms[@]%%=*}" | awk '!seen[$0]++'); do
        mapfile -t rivals < <(printf '%s\n' "${vms[@]}" | grep "^$name=")
        if ((${#rivals[@]} > 1)); then
            for vm in "${rivals[@]}"; do
                measure trial "$vm" >"$work/trial"
                echo "$(cut -d ' ' -f 4 "$work/trial") $vm"
            done >"$work/trials"
            rivals=("$(sort -g "$work/trials" | sed -n '1s/^[^ ]* //p')")
            echo "$length/$program: the sweep chose ${rivals[0]}" >&2
        fi
        chosen+=("${rivals[0]}")
    done
}

for length in "${lengths[@]}"; do
    for program in "${programs[@]}"; do
        rm -f "$work"/{expected,first.emprof}
        choose_vms
        for ((i = 1; i <= repeats; i++)); do
            first=$(((i - 1) % ${#chosen[@]}))
            for vm in "${chosen[@]:first}" "${chosen[@]:0:first}"; do measure "$i" "$vm"; done
        done
        echo program
    done
    echo "length $length"
done | awk -f "$top/bench/apps/median.awk" -f "$top/bench/apps/report.awk"
