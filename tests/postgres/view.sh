#!/bin/bash
# The view emtier_statements: its figures, its bounds, and who sees what.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/postgres/server.bash
PRELOAD=1 source "$TOP/tests/postgres/server.bash"
cluster_add_view emtier || exit
sql emtier -c "create table numbers as select n from generate_series(1, 3000) n; grant select on numbers to public" \
    -c "create role ann login; create role bob login; create role watcher login in role pg_read_all_stats" || exit
COLD=$(variant cold compiler.file=interpreter optimiser.file=interpreter)

# shown COLUMNS TEXT: of the statements that have this text.
shown() {
    sql emtier -c "set jit = off" -c "select $1 from emtier_statements where strpos(query, \$\$$2\$\$) > 0 order by query"
}

figures_add_up() {
    local query="select count(*) as pairs from numbers a, numbers b where (a.n * b.n) % 7 = (a.n - b.n) % 5"
    session "set emtier.log = notice; set compute_query_id = on;" "$query;" "$query;" >output
    same "postgres|$query|2|$(grep -c ' took ' output)|t|t" \
        "$(shown "userid::regrole, query, executions, compiles, queryid <> 0, saved_time <> 0" "as pairs")"
    shown "unnest(compiled)" "as pairs" | grep -E '^NestLoop 1, join_filter [0-9]+: (compiler|optimiser)$'
    same t "$(shown "abs(compile_time - $(awk '/ took / { sum += $(NF - 1) } END { print sum }' output)) < compile_time / 10 + 1" "as pairs")"
}
check "it shows what was compiled, what that cost, and what it saved" figures_add_up

unknown_is_null() {
    session "$EARLY select sum(n) as untimed from numbers;"
    same "t|t|t" "$(shown "compiles > 0, saved_time is null, queryid is null" "as untimed")"
    session "select n as short from numbers limit 5;"
    same 0 "$(shown "count(*), '' as query" "as short" | cut -d'|' -f1)"
}
check "a saving that was not measured is null, and a short statement is not listed" unknown_is_null

# The interpreter has had too few runs to be timed by the time of the compile.
interpreter_takes_turns() {
    local query="select sum(n % 11) as turns from generate_series(1, 20000) n"
    same "$(session "set jit = off; $query;")" "$(session "$EARLY $query;")"
    same "t|t" "$(shown "compiles > 0, saved_time is not null" "as turns")"
}
check "compiled code is timed in turns with the interpreter, and gives the same rows" interpreter_takes_turns

workers_add_to_their_leader() {
    session "$EARLY set parallel_setup_cost = 0; set parallel_tuple_cost = 0; set min_parallel_table_scan_size = 0;
        set parallel_leader_participation = off; select 1 \\; select count(*) as shared from numbers where n % 2 = 0;"
    same "select count(*) as shared from numbers where n % 2 = 0|1|t" \
        "$(shown "query, executions, compiled::text like '%SeqScan%filter%'" "as shared")"
}
check "a parallel worker's compiles go to its leader's statement" workers_add_to_their_leader

users_see_only_their_own() {
    local user
    for user in ann bob; do
        session "$COLD set role $user; select sum(n) as secret_of_$user from numbers; select sum(n) as alike from numbers;"
    done
    same $'select sum(n) as alike from numbers|1\nselect sum(n) as secret_of_ann from numbers|1' \
        "$(PGUSER=ann shown "query, executions" '')"
    same 2 "$(PGUSER=ann session "select count(*) from emtier_statements();")"
    same 2 "$(PGUSER=watcher shown query secret_of | wc -l)"
    sql emtier -c "create database other"
    PGDATABASE=other cluster_add_view emtier
    same 0 "$(PGDATABASE=other session "select count(*) from emtier_statements;")"
}
check "a user sees only that user's statements, of this database" users_see_only_their_own

other_statements_of_a_text_stay_hidden() {
    session "$COLD select 'password' \\; set role bob \\; explain analyze select sum(n) as explained from numbers
        \\; declare c cursor for select n + 1 from numbers \\; move all in c \\; reset role \\; select 'password';"
    session "create table ruled (n int); grant all on ruled to bob;
        create rule sums as on update to ruled do instead select sum(n) from numbers;
        create materialized view sums as select sum(n) from numbers; alter materialized view sums owner to bob;" \
        "$COLD select 'password' \; set role bob \; update ruled set n = 1 \; reset role;" \
        "refresh /* password */ materialized view sums;"
    PGUSER=bob shown query '' >output
    (($(grep -cx '<not shown>' output) >= 2))
    grep -x 'explain analyze select sum(n) as explained from numbers' output
    finds_nothing password output
}
check "nor those that were sent in one text with them" other_statements_of_a_text_stay_hidden

long_text_is_cut() {
    session "$COLD select sum(n) as lengthy, '$(printf 'é%.0s' {1..900})' from numbers;" >/dev/null
    same "t|éé..." "$(shown "octet_length(query) < 1024, right(query, 5)" "as lengthy")"
    session "$EARLY $(printf 'select sum(n) as many from numbers where n < 9 union all %.0s' {1..25}) select 0;"
    same "..." "$(shown "compiled[cardinality(compiled)]" "as many")"
}
check "a long text or list is cut between characters, and says so" long_text_is_cut

size_is_bounded() {
    local queries=() i
    for i in {1..600}; do queries+=("select sum(n) as kept from numbers;" "select sum(n) as number_$i from numbers;"); done
    session "$COLD" "${queries[@]}" >/dev/null
    same "500|600|0|1" "$(session "select count(*), max(executions), count(*) filter (where query like '%number_1 %'),
        count(*) filter (where query like '%number_600 %') from emtier_statements;")"
}
check "it keeps the 500 statements that ran last" size_is_bounded

check "the server ends soundly" server_is_sound

needs_preloading() {
    cluster_start emtier
    contains "$(session "select from emtier_statements;")" "needs emtier in shared_preload_libraries"
}
check "without preloading, it says what is missing" needs_preloading
