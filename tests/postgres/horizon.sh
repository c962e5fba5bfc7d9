#!/bin/bash
# How long the provider takes a query to go on: by its scans, its history and its timeout.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/postgres/server.bash
PRELOAD=1 source "$TOP/tests/postgres/server.bash"
sql emtier <<'END' || exit
create unlogged table big as select n from generate_series(1, 1000000) n;
create unlogged table thousand as select n from generate_series(0, 999) n;
create table parts (n int) partition by range (n);
create unlogged table low partition of parts for values from (1) to (100001);
create unlogged table high partition of parts default;
insert into parts select n from big;
vacuum analyze;
END
NEVER=$(shipped never em.compilerLoadTime=1000s)
EXACT="$NEVER $(profile_into profiles) set max_parallel_workers_per_gather = 0; set synchronize_seqscans = off;"
# It fails when n is the setting t.stop, so that the log shows the horizon at that row.
SUM="sum(1 / (n - (select current_setting('t.stop')::int)))"

# left LEAST MOST QUERY [ROW]: at that row, the aggregate is taken to go on for so many times as long again.
left() {
    : >"$CLUSTER/${SERVER:-emtier}.log"
    session "${SETTINGS:-$EXACT} set t.stop = ${4:-25000}; set emtier.log = log;" "$3" | grep 'division by zero'
    await_backends
    grep -E "${WHICH:-aggregates} .* so far" "$CLUSTER/${SERVER:-emtier}.log" | head -n 1 |
        sed -E 's/.* ran (.*) so far, with (.*) taken.*/\1 \2/; s/.* ran (.*) so far;.*/\1 \1/' |
        awk -v least="$1" -v most="$2" '
            BEGIN { unit["us"] = 1; unit["ms"] = 1e3; unit["s"] = 1e6 }
            { print ratio = $3 * unit[$4] / ($1 * unit[$2]) }
            END { exit !(ratio >= least && ratio <= most) }'
}

finish() {
    finds_nothing ERROR <<<"$(session "${SETTINGS:-$EXACT} set t.stop = 0;" "$@")"
}

check "a scan's place in its table gives the horizon" left 35 43 "select $SUM from big;"
check "so it does across partitions" left 19 24 "select $SUM from parts;" 45000
check "and for the outer table of a nested loop" left 19 27 \
    "select $SUM from (select a.n * 1000 + b.n + 1 as n from thousand a left join thousand b on a.n + b.n is not null) as pairs;" 45000
WHICH='on b, filter' check "a scan that starts afresh for each row goes by the outer one" left 19 27 \
    "select sum((select count(*) from thousand b where 1 / (a.n * 1000 + b.n + 1 - 45000) < 9)) from thousand a;"
check "a loop with one outer row does not go by that row's place" left 0.9 2.2 \
    "select $SUM from big a(m), generate_series(1, m * 30) n where m = 1000;"
check "a hash join in batches goes by those" left 16 27 \
    "set work_mem = '4MB'; select $SUM from (select row_number() over ()::int as n from big join big b using (n)) as joined;" 45000
check "the planner's estimate shortens a scan whose later rows will be filtered out" left 6 8 \
    "select $SUM from big where n <= 200000;"
check "it still does when it proves a little low" left 0.05 0.5 "select $SUM from big where n <= 200000 or n + 0 between 1 and 300000;" 245000
check "so does a limit" left 0.8 1.2 "select $SUM from (select n from big limit (select 50000)) as first;"
WHICH=filter check "a scan that its first match will end is not trusted" left 1.8 2.2 \
    "select from big where 1 / (n - 25000) > 9 limit 1;"
WHICH=output check "a query whose rows go to the client is" left 35 43 "select 1 / (n - 25000) from big;"
WHICH=output check "a cursor is not" left 1.8 2.2 "begin; declare c cursor for select 1 / (n - 25000) from big; move all in c;"

WORKER="set max_parallel_workers_per_gather = 1; set parallel_setup_cost = 0; set parallel_leader_participation = off;"
SETTINGS="$EXACT $WORKER" check "a parallel worker goes by its own pace" left 12 17 "select $SUM, 'worker' from big;" 65000

# Each call is a backend of its own.
history_is_shared() {
    local query="select $SUM from generate_series(1, current_setting('t.rows')::int) n;"
    finish "set t.rows = 1000000; $query"
    left 9 11 "set t.rows = 1000000; $query"
    finish "set t.rows = 1000000; $query"
    left 19 23 "set t.rows = 1000000; $query" 45000
    finish "set t.rows = 100000; $query"
    left 0.35 0.5 "set t.rows = 100000; $query" 70000
}
check "backends share a statement's history, which follows a change of its parameters" history_is_shared

workers_share_it() {
    local query="select $SUM from (select n from big where n % 2 = 0 or n % 2 = 1) as misestimated;" SETTINGS="$EXACT $WORKER"
    finish "$query" "$query"
    left 35 43 "$query"
}
check "so do parallel workers" workers_share_it

data_grows() {
    local query="select $SUM from growing;"
    finish "create unlogged table growing as select n from big where n <= 100000;" "$query" "$query"
    finish "insert into growing select n from big where n > 100000; analyze growing;"
    left 4.5 5.6 "$query" 165000
}
check "a table that has grown outruns its history" data_grows

dozing_estimates_counts() {
    local query="select $SUM from generate_series(1, current_setting('t.rows')::int) as dozing(n);"
    SETTINGS=$NEVER finish "set t.rows = 3000000; $query" "$query"
    left 10 90 "set t.rows = 3000000; $query" 100000
}
check "an expression that dozes still learns about how long it ran" dozing_estimates_counts

# An error cancels the server's timers, the one that ends a doze too.
wakes_after_error() {
    session "$(shipped eager em.compilerLoadTime=0) set emtier.log = notice; begin;
        declare c cursor for select n * 2 + n % 7 from generate_series(1, 4000000) n;
        move 15000 in c \\; savepoint s \\; select 1 / (random() * 0)::int; rollback to s; move all in c;" | grep 'output.*took'
}
check "a cursor that dozes through an error is still compiled" wakes_after_error

own_history() {
    local query="select $SUM from generate_series(1, current_setting('t.rows')::int) n;" SERVER=alone
    cluster_stop emtier
    cluster_copy emtier alone
    cluster_start emtier -c "$(preloading)"
    cluster_start alone
    SETTINGS="$EXACT set t.rows = 1000000; set t.stop = 0; $query" left 9 11 "$query"
    left 1.8 2.2 "set t.rows = 1000000; $query"
}
check "without preloading, each backend has its own history" own_history

wide() {
    local i sums=0
    for ((i = 0; i < 300; i++)); do sums+=", sum(case when n % 97 = $((i % 97)) then n + $i end)"; done
    echo "select $sums from $1;"
}

not_repaid() {
    session "set emtier.log = notice; set max_parallel_workers_per_gather = 0;" "$(wide "big where n <= 30000")" >output
    grep 'aggregates.*cold' output
    finds_nothing 'aggregates.*hot' output
}
check "a wide expression is not compiled for the few rows that are left" not_repaid

# out_of_time SETTINGS
out_of_time() {
    : >"$CLUSTER/emtier.log"
    contains "$(session "$1 $(shipped dear compiler.compileTime=2s) set emtier.log = log; set statement_timeout = '2s';" \
        "$(wide "big, generate_series(1, 100) g")")" "canceling statement due to statement timeout"
    await_backends
    grep 'aggregates.*cold.*but might not end in the' "$CLUSTER/emtier.log"
    finds_nothing 'aggregates.*hot' "$CLUSTER/emtier.log"
}
check "no compile starts that might outlast statement_timeout" out_of_time "set max_parallel_workers_per_gather = 0;"
check "nor in a parallel worker" out_of_time "$WORKER"

check "the server ends soundly" server_is_sound
