#!/bin/bash
# Usage: scripts/bench estimates [emvm|steer|postgres|gains [ARGUMENT]...]
# How little the cost-benefit policy depends on hints.
#   emvm, steer, postgres  the host's shipped configuration, beside the same with the hints of bench/estimates:
#                          as they are, ten times too high, and ten times too low. PostgreSQL's has its
#                          hints, and runs beside itself with none. The arguments are those of the suite
#                          apps or postgres.
#   gains [PROGRAM]...     the last step's gain as a long run has learned it, beside that which the run's
#                          time shows against a run without the step. It is empty if none was learned.
# With none of these, it runs all four.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=bench/jdk.bash
source "$top/bench/jdk.bash"
agent=-agentpath:$top/build/lib/libem/libemagent.so
export LC_ALL=C.UTF-8
# shellcheck source=bench/apps/programs.bash
source "$top/bench/apps/programs.bash"
if [[ ! ${1:-emvm} =~ ^(emvm|steer|postgres|gains)$ ]]; then
    sed -n '2s/^# //p' "$0" >&2
    exit 2
fi
[[ ${1:-emvm} =~ ^(steer|postgres)$ ]] || need_emvm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# add_hints CONFIGURATION HINTS: writes hinted.emconf, high.emconf and low.emconf. A value is kept within its key's range.
add_hints() {
    local variant
    for variant in hinted=1 high=10 low=0.1; do
        awk -F= -v factor="${variant#*=}" '
            NR == FNR || /^#/ { print; next }
            $1 ~ /speed$/ { print $1 "=" $2 * factor; next }
            { value = $2 * factor * ($2 ~ /ms$/ ? 1e6 : $2 ~ /us$/ ? 1e3 : 1) }
            value > 0 && value < 1 { value = 1 }
            $1 ~ /Price$/ { printf "%s=%d\n", $1, (value > 100 ? 100 : value); next }
            { printf "%s=%dns\n", $1, value }' \
            "$1" "$2" >"$work/${variant%=*}.emconf"
    done
}

# compare_apps CONFIGURATION COMMAND ARGUMENT...: the command ends where a configuration's name follows.
compare_apps() {
    local variant vms=(-v "shipped=$2$1")
    add_hints "$top/config/$1.emconf" "$top/bench/estimates/$1.hints"
    for variant in hinted high low; do vms+=(-v "$variant=$2$work/$variant.emconf"); done
    "$top/bench/apps.sh" "${vms[@]}" "${@:3}"
}

seconds() {
    command time -f %e -o "$work/time" "$@" "${APP[@]}" >/dev/null 2>&1 && cat "$work/time"
}

# gain_row NAME STEP SECONDS_WITH SECONDS_WITHOUT, for the profile in $work. The time that a run with
# the step spent in its code, plus the time that it saved, is what that work takes without the step.
gain_row() {
    jq -rs --arg name "$1" --arg step "$2" --argjson saved "$(awk "BEGIN { print $4 - $3 }")" '
        ([.[].times // empty | .[] | select(.name == $step).count] | add / 1e9) as $time
        | (.[].stats // empty)["learned.\($step).gain_thousandths"] as $learned
        | (1 + $saved / $time) as $measured
        | [$name, ($time, $measured, ($learned // empty | ., . / $measured | . / 1000) | . * 100 | round / 100)]
        | join(",")' "$work/run.emprof"
}

gains() {
    local program programs=("$@") with without save=-XX:em.profile.out=$work/run.emprof
    (($#)) || { drop_too_new && programs=("${APPS[@]}"); }
    prepare_apps "$work" "${programs[@]}" >&2
    echo measure,seconds_in_last_step,measured_gain,learned_gain,ratio
    for program in "${programs[@]}"; do
        choose_app "$program" long
        with=$(seconds emvm "$save" -XX:em.profile.interval=0)
        without=$(seconds emvm -Xem:auto -XX:main.jits=interpreter,profiler,quick)
        gain_row "emvm/$program" optimizer "$with" "$without"
        with=$(seconds java "$agent=-Xem:steer,$save,-XX:em.profile.interval=0")
        without=$(seconds java -XX:TieredStopAtLevel=2)
        gain_row "steer/$program" C2 "$with" "$without"
    done
}

for part in ${1:-emvm steer postgres gains}; do
    case $part in
    emvm) compare_apps auto "emvm -Xem:" "${@:2}" ;;
    steer) compare_apps steer "java $agent=-Xem:" "${@:2}" ;;
    postgres)
        grep -vE '(Time|PerByte|speed)=' "$top/config/postgres.emconf" >"$work/none.emconf"
        grep -E '(Time|PerByte|speed)=' "$top/config/postgres.emconf" >"$work/postgres.hints"
        add_hints "$work/none.emconf" "$work/postgres.hints"
        "$top/bench/postgres.sh" -c "$work/none.emconf" -c "$work/high.emconf" -c "$work/low.emconf" "${@:2}"
        ;;
    gains) gains "${@:2}" ;;
    esac
done
