#!/bin/bash
# Cancels during a compile, and very many queries: nothing crashes, and nothing leaks.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/postgres/server.bash
source "$TOP/tests/postgres/server.bash"

# The filter sends the signal on the row at which the output is compiled. With debug1, llvmjit reports
# on its work, and so acts on the signal in the middle of the compile.
signal_at() {
    echo "select n * 2 from generate_series(1, 20) n where n <> $1 or pg_$2_backend(pg_backend_pid());"
}

# cancel ROW MESSAGE_LEVEL DECISION
cancel() {
    local output
    output=$(session "$EARLY set emtier.log = notice; set client_min_messages = $2;" "$(signal_at "$1" cancel)" \
        '\echo afterwards' "select sum(n * 3) from generate_series(1, 20) n;")
    contains "${output%afterwards*}" "ERROR:  canceling statement due to user request"
    grep -E "output.*$3" <<<"${output%afterwards*}"
    grep "aggregates.*by optimiser" <<<"${output#*afterwards}"
    grep -x 630 <<<"$output"
}
check "a cancel waits for a compile to end" cancel 3 notice "by compiler"
check "a cancel that is raised inside a compile ends only the query" cancel 3 debug1 "an error ended the query"
check "so does one inside an optimising compile" cancel 8 debug1 "an error ended the query"

caught_by_plpgsql() {
    local query
    query=$(signal_at 3 cancel)
    contains "$(session "$EARLY set client_min_messages = debug1;" "do \$\$ declare caught int = 0; begin
        for i in 1..5 loop
            begin perform ${query#select} exception when query_canceled then caught = caught + 1; end;
        end loop;
        raise notice '% caught, %', caught, (select sum(n) from generate_series(1, 20) n);
        end \$\$;")" "5 caught, 210"
}
check "PL/pgSQL can catch it, and go on" caught_by_plpgsql

# terminated ROW: the profile has an earlier query, and the one that was being compiled.
terminated() {
    local output
    : >"$CLUSTER/emtier.log"
    output=$(session "$EARLY $(profile_into "ended$1") set client_min_messages = debug1;" \
        "select sum(n) from generate_series(1, 2) n;" "$(signal_at "$1" terminate)" || true)
    contains "$output" "FATAL:  terminating connection due to administrator command"
    await_count "$(echo "$CLUSTER/ended$1"/*.emprof)" 2 'Agg 0, aggregates'
    emprof top "$CLUSTER/ended$1"/*.emprof | grep 'FunctionScan 0 on n, output'
    await_backends
    finds_nothing WARNING "$CLUSTER/emtier.log" - <<<"$output"
    same 1 "$(session "select 1;")"
}
check "a backend that is terminated inside a compile saves its profile, with no warning" terminated 3
check "so does one inside an optimising compile" terminated 8

# stays_flat SETTINGS QUERIES ROWS KB: after a tenth as many to settle, the queries add less memory than
# that. Every tenth one fails at its last row.
stays_flat() {
    local before after rest
    read -r -d '' before after rest < <(session "$1" "
        create function pg_temp.memory_after(queries int) returns text language plpgsql as \$\$ begin
            for i in 1..queries / 10 loop
                for j in 1..9 loop perform n + j from generate_series(1, $3) n; end loop;
                begin perform 1 / ($3 - n) from generate_series(1, $3) n; exception when division_by_zero then end;
            end loop;
            return substring(pg_read_file('/proc/self/status') from 'RssAnon:\s*(\d+)');
        end \$\$;
        set plan_cache_mode = force_generic_plan;
        select pg_temp.memory_after($2 / 10 + ${SETTLE:-0}); select pg_temp.memory_after($2);") || true
    echo "from $before KB to $after KB $rest"
    [[ $before$after =~ ^[0-9]+$ && -z $rest ]]
    ((after - before < $4))
}

# Here the second step is the interpreter again, so that each query is promoted at little cost.
check "a million queries in one backend, each promoted, leave memory flat" \
    stays_flat "$(variant cheap compiler.file=interpreter interpreted.entryThreshold=1 em.events=100)" 1000000 1 500

optimised_stay_flat() {
    contains "$(session "$EARLY explain analyze select n + 1 from generate_series(1, 9) n;")" "Inlining true"
    SETTLE=200 stays_flat "$EARLY" 600 9 3000
}
check "so do 600 that llvmjit compiles, inlines and optimises" optimised_stay_flat
check "so do 2,000 that doze, and have a history" stays_flat "$(shipped often interpreted.entryThreshold=2000 em.events=100)" 2000 15000 500

check "the server ends soundly" server_is_sound
