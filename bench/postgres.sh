#!/bin/bash
# Usage: scripts/bench postgres [-n REPEATS] [-w WORKERS] [-c FILE.emconf]... [PART]...
# Stock PostgreSQL under emtier, beside jit=off, the stock JIT, and the JIT always optimising. The parts:
#   small, medium, large   reporting queries on 20,000, 400,000 and 4,000,000 rows
#   fresh                  the same on 400,000 rows, each in a new connection, which has yet to load LLVM
#   misestimated           short queries that the planner takes for long ones
#   pgbench                a transaction of pgbench -S, and the first query of a new connection; then both
#                          with the provider in shared_preload_libraries
# The cases take turns, in REPEATS rounds; one that takes five times as long as emtier sits the rest out.
# Times are medians, in milliseconds. A ratio is emtier's time over the best other's, so lower is better:
# the median of the rounds, then the least and the greatest. Each case keeps its connection, but in `fresh`.
# All run on one core, unless -w allows parallel workers. With -c, the others are emtier under those files.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)/postgres
export LC_ALL=C
# shellcheck source=hosts/postgres/cluster.bash
source "$here/../../hosts/postgres/cluster.bash"

usage() {
    sed -n '2,8s/^# //p' "$0" >&2
    exit 2
}

repeats=5 workers=0 configs=()
while getopts n:w:c: option; do
    case $option in
    n) repeats=$OPTARG ;;
    c) configs+=("$OPTARG") ;;
    w) workers=$OPTARG ;;
    *) usage ;;
    esac
done
parts=("${@:OPTIND}")
((${#parts[@]})) || parts=(misestimated small medium large fresh pgbench)
[[ $repeats =~ ^[1-9][0-9]*$ && $workers =~ ^[0-9]+$ ]] || usage
for part in "${parts[@]}"; do [[ $part =~ ^(small|medium|large|fresh|misestimated|pgbench)$ ]] || usage; done

declare -A rows=([small]=20000 [medium]=400000 [large]=4000000 [fresh]=400000) to from
declare -A server=([emtier]=emtier [off]=stock [stock]=stock [always_optimised]=stock)
declare -A options=([emtier]="" [off]="-c jit=off" [stock]=""
    [always_optimised]="-c jit_above_cost=0 -c jit_inline_above_cost=0 -c jit_optimize_above_cost=0")
cases=(emtier off stock always_optimised)

load() {
    local name
    case $1 in
    misestimated) sql emtier -f "$here/misleading.sql" ;;
    pgbench) for name in emtier preloaded; do pgbench -h "$CLUSTER/$name" -i -q 2>/dev/null; done ;;
    *) sql emtier -v "size=$1" -v "rows=${rows[$1]}" -f "$here/sales.sql" ;;
    esac
}

connect() {
    local input output
    mkfifo "$CLUSTER/$1".{in,out}
    PGOPTIONS=${options[$1]} sql "${server[$1]}" <"$CLUSTER/$1.in" >"$CLUSTER/$1.out" &
    exec {input}>"$CLUSTER/$1.in" {output}<"$CLUSTER/$1.out"
    to[$1]=$input from[$1]=$output
    printf '%s\n' '\timing on' >&"$input"
}

# ask CASE QUERY: sets `answer` and `took`.
ask() {
    local line
    answer=
    echo "$2" >&"${to[$1]}"
    while read -r -u "${from[$1]}" line; do
        [[ $line != Time:* ]] || { read -r _ took _ <<<"$line" && return; }
        answer+=$line$'\n'
    done
    return 1
}

# time_queries PART FILE: prints "PART/QUERY CASE MILLISECONDS" for each run.
time_queries() {
    local names name query expected case i
    local -A first
    for case in "${cases[@]}"; do ask "$case" "set search_path = $1, public;"; done
    mapfile -t names < <(sed -n 's/^-- \([a-z_]*\)$/\1/p' "$2")
    for name in "${names[@]}"; do
        query=$(sed -n "/^-- $name\$/,/;\$/p" "$2")
        for ((i = 0; i < repeats * ${#cases[@]}; i++)); do
            case=${cases[(i + i / ${#cases[@]}) % ${#cases[@]}]}
            ((i < ${#cases[@]} || first[$case] < 5 * (first[emtier] + 1))) || continue
            [[ $1 != fresh ]] || ask "$case" $'\\connect\n'"set search_path = $1;"
            ask "$case" "$query"
            ((i > 0)) || expected=$answer
            ((i >= ${#cases[@]})) || first[$case]=${took%.*}
            [[ $answer == "$expected" ]] || { echo "$name gave other rows under $case" >&2 && exit 1; }
            echo "$1/$name $case $took"
        done
    done
}

# time_pgbench SERVER CASE [SUFFIX]
time_pgbench() {
    PGOPTIONS=${options[$2]} pgbench -h "$CLUSTER/$1" -n -S -t 5000 |
        awk -v label="pgbench${3:-} $2" '/^tps/ { print label, 1000 / $3 }'
    PGOPTIONS=${options[$2]} sql "$1" -c '\timing on' -c 'select abalance from pgbench_accounts where aid = 1' |
        awk -v label="first_query${3:-} $2" '/^Time/ { print label, $2 }'
}

# The two cases share a server, so that they read the same pages of memory.
time_short_queries() {
    local order=(emtier off off emtier) i case
    for ((i = 0; i < repeats * 16; i++)); do
        case=${order[i % 4]}
        time_pgbench emtier "$case"
        time_pgbench preloaded "$case" _preloaded
    done
}

trap cluster_remove EXIT
cluster_create
((${#configs[@]} == 0)) || cases=(emtier)
for file in "${configs[@]}"; do
    name=$(basename "$file" .emconf)
    install -m 644 "$file" "$CLUSTER/$name.emconf"
    cases+=("$name") server[$name]=emtier options[$name]="-c emtier.config=$CLUSTER/$name.emconf"
done
cluster_copy emtier preloaded
for name in emtier preloaded; do cluster_start "$name"; done
for part in "${parts[@]}"; do load "$part"; done
for name in emtier preloaded; do cluster_stop "$name"; done
cluster_copy emtier stock
# Cores differ in speed from moment to moment, and a round trip between two is a matter of luck.
((workers > 0)) || taskset -pc 0 $$ >/dev/null
settings=(-c shared_buffers=1GB -c work_mem=64MB -c autovacuum=off -c "max_parallel_workers_per_gather=$workers")
for name in emtier stock; do cluster_start "$name" "${settings[@]}"; done
cluster_start preloaded "${settings[@]}" -c "shared_preload_libraries=$CLUSTER/emtier.so"
for case in "${cases[@]}"; do connect "$case"; done
for part in "${parts[@]}"; do
    case $part in
    pgbench) time_short_queries ;;
    misestimated) time_queries "$part" "$here/misestimated.sql" ;;
    *) time_queries "$part" "$here/reports.sql" ;;
    esac
done | sort -s -k1,1 | awk -v names="${cases[*]}" -f "$here/report.awk"
