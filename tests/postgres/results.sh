#!/bin/bash
# With expressions promoted in the middle of a query, results and errors are those of jit=off.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/postgres/server.bash
source "$TOP/tests/postgres/server.bash"
sql emtier -v size=shop -v rows=3000 -f "$TOP/bench/postgres/sales.sql" || exit

# agrees SQL [DECISION]: the server's log must gain the decision, which by default is an optimised compile.
agrees() {
    local expected start="set search_path = shop; set client_min_messages = warning;"
    expected=$(session "$start set jit = off;" "$1")
    echo "$expected" | tail -n 5
    same "$(grep -c -- '-- fails' <<<"$1" || true) errors" "$(grep -c '^ERROR' <<<"$expected" || true) errors"
    : >"$CLUSTER/emtier.log"
    same "$expected" "$(session "$start $EARLY set emtier.log = log;" "$1")"
    grep -E -m 1 "emtier: .*${2:-by optimiser}" "$CLUSTER/emtier.log"
    finds_nothing -E 'PANIC|terminated by signal|WARNING' "$CLUSTER/emtier.log"
}

check "the benchmark's reports" agrees "$(<"$TOP/bench/postgres/reports.sql")"

check "cursors that interleave, scroll, and outlive their transaction" agrees "
    begin;
    declare a scroll cursor with hold for select id, cents * 2 from sales where store % 2 = 0;
    declare b cursor for select id, note || id from sales where rating > 2;
    fetch 2 from a; fetch 4 from b; fetch 4 from a; fetch backward 3 from a; fetch 20 from b; close b;
    commit;
    fetch 20 from a;
    begin; declare left_open cursor for select id + 1 from sales; fetch 20 from left_open;"

check "code that is compiled in a subtransaction outlives its rollback" agrees "
    begin;
    declare a cursor for select id, cents * 2 from sales where store % 2 = 0;
    savepoint s; fetch 4 from a; rollback to s;
    fetch 1 from a;
    savepoint t; fetch 10 from a;
    select 1 / (20 - id) from sales; -- fails
    rollback to t; fetch 10 from a; commit;"

check "errors in each step's code" agrees "
    select 1 / (2 - id) from sales; -- fails
    select 1 / (5 - id) from sales; -- fails
    select id * 100000000 from sales; -- fails
    select sum(id * 2) from sales;"

check "prepared statements, with custom and generic plans and a changed table" agrees "
    create temp table t as select id, store, cents from sales;
    prepare p(int) as select count(*) from t where cents > \$1 * 1000;
    execute p(1); execute p(2);
    set plan_cache_mode = force_generic_plan;
    execute p(3); execute p(4);
    alter table t drop store, alter cents type numeric, add extra int default 7;
    execute p(5);"

check "PL/pgSQL with handlers, nested queries, recursion and commits in a loop" agrees "
    create function pg_temp.share(n int) returns int8 language plpgsql as \$\$
    begin
        return (select sum(60 / (n % 3 * 20 - i)) from generate_series(1, 30) i) + pg_temp.share(n - 1);
    exception when division_by_zero then
        return n;
    end \$\$;
    select id, pg_temp.share(id) from sales where id < 10;
    create temp table seen (n int8);
    do \$\$ declare r record; begin
        for r in select cents + 1 as n from sales where id % 100 = 0 loop
            insert into seen values (r.n);
            if r.n % 2 = 0 then commit; else rollback; end if;
        end loop;
    end \$\$;
    select sum(n) from seen;"

check "a SQL function that yields its rows one by one, and is left unfinished" agrees "
    create function pg_temp.doubles() returns setof int language sql strict stable as 'select id * 2 from sales';
    select pg_temp.doubles() limit 20;"

check "expressions that are made as the query runs: spilled groups, routed rows, VALUES" agrees "
    set work_mem = '64kB'; set enable_sort = off;
    select sum(n) from (select id, note, sum(amount) as n from sales group by 1, 2) as groups;
    create temp table parts (id int primary key, n int) partition by range (id);
    create temp table low partition of parts for values from (0) to (25);
    create temp table high (n int, id int not null);
    alter table parts attach partition high default;
    insert into parts select id, store from sales where id < 50;
    insert into parts select id, 1 from sales where id < 60 on conflict (id) do update set n = parts.n + 1 returning n * 2;
    values (1 + (select 1)), (random()::int * 0), (3), (4);"

changes_function() {
    agrees "
        create function pg_temp.f(int) returns int language internal strict as 'int4um';
        begin;
        declare a cursor for select pg_temp.f(id) from sales;
        fetch 1 from a; $1; fetch 20 from a; commit;" "dropped or replaced"
}
check "a function that is dropped while a query runs" changes_function "drop function pg_temp.f"
check "a function that is replaced while a query runs" changes_function \
    "create or replace function pg_temp.f(int) returns int language internal strict as 'int4inc'"

check "a type that is dropped while a query casts to it" agrees "
    create extension ltree;
    begin;
    declare a cursor for select id::text::ltree is null from sales;
    fetch 1 from a; drop extension ltree; fetch 20 from a; rollback;
    drop extension ltree;" "dropped or replaced"
check "an operator class that is dropped while a query compares rows with it" agrees "
    create extension citext;
    begin;
    declare a cursor for select (note::citext, id) < ('g', 3) from sales;
    fetch 1 from a; drop extension citext; fetch 20 from a; rollback;
    drop extension citext;" "dropped or replaced"

PARALLEL="set parallel_setup_cost = 0; set parallel_tuple_cost = 0; set min_parallel_table_scan_size = 0;
    set parallel_leader_participation = off;"
check "parallel workers, and errors in them" agrees "$PARALLEL
    select count(*), sum(cents * 2) from sales where store % 3 = 0;
    \\set VERBOSITY terse
    select sum(1 / (2900 - id)) from sales; -- fails" "SeqScan.*by optimiser"

check "the server ends soundly" server_is_sound
