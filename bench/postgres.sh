#!/bin/bash
# Usage: scripts/bench postgres [-n REPEATS] [-c FILE.emconf]... [PART]...
# Stock PostgreSQL under emtier, beside jit=off, the stock JIT, and the JIT always optimising. The parts:
#   small, medium, large   reporting queries on 20,000, 400,000 and 4,000,000 rows
#   fresh                  the same on 400,000 rows, each in a new connection, which has yet to load LLVM
#   parallel               the same on 4,000,000 rows, with a parallel worker on a second core
#   wide                   300 conditional sums in one expression, over the first rows of the large table
#   misestimated           short queries that the planner takes for long ones
#   pgbench                a transaction of pgbench -S, and the first query of a new connection; then both
#                          with the provider in shared_preload_libraries, where the other parts have it too
# The case `emtier` gets each statement for the first time, and `repeated` has run it at least twice before.
# The cases take turns, in REPEATS rounds; one that takes three times as long as emtier sits the rest out.
# Times are medians, in milliseconds. `ratio` is emtier's time over the best other's, so lower is better:
# the median of the rounds, then the least and the greatest. `repeated_ratio` is the same for `repeated`, and
# `stock_ratio` is emtier's over the stock JIT's. Each case keeps its connection, but in `fresh`, and all
# run on one core. With -c, the others are emtier under those files.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)/postgres
export LC_ALL=C
# shellcheck source=hosts/postgres/cluster.bash
source "$here/../../hosts/postgres/cluster.bash"

usage() {
    sed -n '2,10s/^# //p' "$0" >&2
    exit 2
}

repeats=5 configs=()
while getopts n:c: option; do
    case $option in
    n) repeats=$OPTARG ;;
    c) configs+=("$OPTARG") ;;
    *) usage ;;
    esac
done
parts=("${@:OPTIND}")
((${#parts[@]})) || parts=(misestimated small medium large fresh parallel wide pgbench)
[[ $repeats =~ ^[1-9][0-9]*$ ]] || usage
for part in "${parts[@]}"; do [[ $part =~ ^(small|medium|large|fresh|parallel|wide|misestimated|pgbench)$ ]] || usage; done

declare -A rows=([small]=20000 [medium]=400000 [large]=4000000) to from
declare -A schema=([fresh]=medium [parallel]=large [wide]=large)
declare -A server=([emtier]=preloaded [repeated]=preloaded [off]=stock [stock]=stock [always_optimised]=stock)
declare -A options=([emtier]="" [repeated]="" [off]="-c jit=off" [stock]=""
    [always_optimised]="-c jit_above_cost=0 -c jit_inline_above_cost=0 -c jit_optimize_above_cost=0")
cases=(emtier repeated off stock always_optimised)

load() {
    local name
    case $1 in
    misestimated) sql preloaded -f "$here/misleading.sql" ;;
    pgbench) for name in emtier preloaded; do pgbench -h "$CLUSTER/$name" -i -q 2>/dev/null; done ;;
    *) sql preloaded -v "size=$1" -v "rows=${rows[$1]}" -f "$here/sales.sql" ;;
    esac
}

wide_queries() {
    local i sums=0
    for ((i = 0; i < 300; i++)); do
        sums+=", sum(case when store = $((i % 97)) and quantity < $((i % 11 + 2)) then product + $i end)"
    done
    for i in few_rows=200000 many_rows=1560000; do
        echo "-- ${i%=*}"
        echo "select $sums from sales where id <= ${i#*=};"
    done
}

# The workers that the servers start from now on run on this core.
set_core() {
    local name
    for name in preloaded stock; do taskset -pc "$1" "$(head -n 1 "$CLUSTER/$name/postmaster.pid")" >/dev/null; done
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
    local names name query expected case i remark settings="set search_path = ${schema[$1]:-$1}, public"
    local -A first
    [[ $1 == parallel ]] && i=1 || i=0
    set_core "$i"
    for case in "${cases[@]}"; do
        ask "$case" "$settings;"
        ask "$case" "set max_parallel_workers_per_gather = $i;"
    done
    mapfile -t names < <(sed -n 's/^-- \([a-z_]*\)$/\1/p' "$2")
    for name in "${names[@]}"; do
        query=$(sed -n "/^-- $name\$/,/;\$/{/^--/!p}" "$2")
        for ((i = 0; ${#configs[@]} == 0 && i < 2; i++)); do ask repeated "/* $1 */ $query"; done
        for ((i = 0; i < repeats * ${#cases[@]}; i++)); do
            case=${cases[(i + i / ${#cases[@]}) % ${#cases[@]}]}
            [[ $case == repeated ]] || ((i < ${#cases[@]} || first[$case] < 3 * (first[emtier] + 1))) || continue
            [[ $1 != fresh ]] || ask "$case" $'\\connect\n'"$settings;"
            [[ $case == repeated ]] && remark=$1 || remark="$1 $i"
            ask "$case" "/* $remark */ $query"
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
    set_core 0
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
    cases+=("$name") server[$name]=preloaded options[$name]="-c emtier.config=$CLUSTER/$name.emconf"
done
cluster_copy emtier preloaded
for name in emtier preloaded; do cluster_start "$name"; done
for part in "${parts[@]}"; do echo "${schema[$part]:-$part}"; done | sort -u | while read -r name; do load "$name"; done
for name in emtier preloaded; do cluster_stop "$name"; done
cluster_copy preloaded stock
# Cores differ in speed from moment to moment, and a round trip between two is a matter of luck.
taskset -pc 0 $$ >/dev/null
settings=(-c shared_buffers=1GB -c work_mem=64MB -c autovacuum=off -c max_parallel_workers_per_gather=0)
for name in emtier stock; do cluster_start "$name" "${settings[@]}"; done
cluster_start preloaded "${settings[@]}" -c "$(preloading)"
# A scan leaves only a few pages of a large table in the buffers, so the server with more cases would be the warmer.
for name in preloaded stock; do
    sql "$name" -c "create extension pg_prewarm" -c "select pg_prewarm(oid) from pg_class where relname = 'sales'" >/dev/null
done
wide_queries >"$CLUSTER/wide.sql"
for case in "${cases[@]}"; do connect "$case"; done
for part in "${parts[@]}"; do
    case $part in
    pgbench) time_short_queries ;;
    misestimated) time_queries "$part" "$here/misestimated.sql" ;;
    wide) time_queries "$part" "$CLUSTER/wide.sql" ;;
    *) time_queries "$part" "$here/reports.sql" ;;
    esac
done | sort -s -k1,1 | awk -v names="${cases[*]}" -f "$here/report.awk"
