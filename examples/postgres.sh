#!/bin/bash
# Usage: examples/postgres.sh [ROWS]
# Times a misestimated query and a long one, on temporary servers: with the JIT off, with the stock JIT,
# and under emtier. Then shows what the EM decided. `scripts/run --postgres` builds first.
set -euo pipefail
top=$(cd "$(dirname "$0")/.." && pwd)
bench=$top/bench/postgres
rows=${1:-3000000}
export LC_ALL=C
# shellcheck source=hosts/postgres/cluster.bash
source "$top/hosts/postgres/cluster.bash"

# milliseconds SERVER SETTING QUERY: the second of two runs, when caches are warm and LLVM is loaded.
milliseconds() {
    sql "$1" -c "$2" -c "$3" -c '\timing on' -c "$3" | awk '/^Time:/ { printf "%.0f ms", $2 }'
}

trap cluster_remove EXIT
echo "Loading $rows rows into a temporary server" >&2
cluster_create
cluster_start emtier
sql emtier -f "$bench/misleading.sql" -v size=shop -v "rows=$rows" -f "$bench/sales.sql"
cluster_stop emtier
cluster_copy emtier stock
for name in emtier stock; do
    cluster_start "$name" -c shared_buffers=512MB -c max_parallel_workers_per_gather=0 -c search_path=shop,public
done

declare -A queries=([misestimated]=$(sed -n '/^-- unused_subquery$/,/;$/p' "$bench/misestimated.sql")
    [long]=$(sed -n '/^-- pivot$/,/;$/p' "$bench/reports.sql"))
row='%-13s %10s %10s %10s\n'
# shellcheck disable=SC2059
{
    printf "$row" query jit=off "stock JIT" libem
    for name in misestimated long; do
        printf "$row" "$name" "$(milliseconds stock "set jit = off" "${queries[$name]}")" \
            "$(milliseconds stock "set jit = on" "${queries[$name]}")" \
            "$(milliseconds emtier "set jit = on" "${queries[$name]}")"
    done
}
for name in misestimated long; do
    printf '\nThe %s query:\n' "$name"
    sql emtier -c "set emtier.log = notice" -c "${queries[$name]}" 2>&1 | sed -n 's/^NOTICE:  emtier:/ /p'
done
