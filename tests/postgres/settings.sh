#!/bin/bash
# What a user sets and sees: the shipped configuration, the log, profiles, EXPLAIN and installing.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/postgres/server.bash
source "$TOP/tests/postgres/server.bash"
sql emtier -c "create table numbers as select n from generate_series(1, 3000) n" -f "$TOP/bench/postgres/misleading.sql" || exit
SUM="select sum(n * 2) from numbers where n % 3 = 0;"
LOG="set emtier.log = notice;"
EXPLAIN="explain analyze"

misestimated_queries_are_interpreted() {
    local queries output
    queries=$(sed -E "s/^(select .* from (readings|documents)|select sum|with)/$EXPLAIN &/" "$TOP/bench/postgres/misestimated.sql")
    output=$(session "$queries" "select pg_read_file('/proc/self/maps');")
    same 4 "$(grep -c '^Execution Time' <<<"$output")"
    contains "$output" emtier.so
    finds_nothing -E 'JIT|LLVM|ERROR' <<<"$output"
}
check "misestimated queries compile nothing, and do not even load LLVM" misestimated_queries_are_interpreted

long_query_is_compiled() {
    local output figures='ran .* so far.*; (compiler|optimiser) would cost about .* and save about'
    output=$(session "$LOG $EXPLAIN select count(*) from numbers a, numbers b, (values (1), (2)) v(n)
        where (a.n * b.n + v.n) % 7 = (a.n - b.n) % 5 + v.n;")
    contains "$output" "JIT:"
    grep -E "NestLoop.*, join_filter [0-9]+: hot: $figures" <<<"$output"
    grep -E "NestLoop.*, join_filter [0-9]+: (compiler|optimiser) took [0-9.]+ ms" <<<"$output"
    grep -E "Agg 0, output [0-9]+: cold: $figures" <<<"$output"
}
check "a long query is compiled with no tuning, and the log gives the figures" long_query_is_compiled

short_queries_never_add_up() {
    local query="select count(*) from numbers a, generate_series(1, 20) b where a.n + b < 0;" queries=()
    for _ in {1..30}; do queries+=("$query"); done
    session "$LOG" "${queries[@]}" >output
    same 30 "$(grep -c 'join_filter.*cold: ran' output)"
    finds_nothing -E "hot|ERROR" output
}
check "what could not repay a compile stays interpreted, however often it is run" short_queries_never_add_up

explain_shows_what_was_done() {
    local planner="set jit_optimize_above_cost = 0; set jit_inline_above_cost = 0;" output
    output=$(session "$EARLY $EXPLAIN $SUM")
    contains "$output" "Options: Inlining true, Optimization true"
    grep -E 'Timing: Generation .* Emission [0-9.]*[1-9]' <<<"$output"
    contains "$(session "$planner $(variant quick compiled.entryThreshold=never) $EXPLAIN $SUM")" \
        "Options: Inlining false, Optimization false"
}
check "EXPLAIN ANALYZE shows the JIT's figures, and the options really used" explain_shows_what_was_done

log_says_why() {
    local output
    output=$(session "$(variant late interpreted.entryThreshold=2000 compiled.entryThreshold=500) $LOG $SUM")
    grep -E 'SeqScan 1 on numbers, filter.*recompiled by optimiser' <<<"$output"
    grep -E 'Agg 0, aggregates.*cold: 1,000 of 2,000 entries' <<<"$output"
    same 3003000 "$(session "$EARLY $SUM")"
}
check "the log says which node's expression was compiled, and why not" log_says_why

thresholds_hold_without_a_log() {
    local late
    late=$(variant exact interpreted.entryThreshold=2000)
    session "$late $SUM" "$EXPLAIN select n + 1 from numbers limit 1999;" >output
    finds_nothing -E "JIT|ERROR" output
    contains "$(session "$late $SUM" "$EXPLAIN select n + 1 from numbers limit 2000;")" "JIT:"
}
check "with no log, an expression is still promoted at exactly its threshold" thresholds_hold_without_a_log

filters_choose_nodes() {
    local output
    output=$(session "$(variant filtered main.filter=-SeqScan::filter) $LOG $SUM")
    grep -E 'SeqScan 1 on numbers, filter.*rejected by the filter on line 1' <<<"$output"
    grep -E 'aggregates.*by optimiser' <<<"$output"
    grep -x 3003000 <<<"$output"
}
check "a filter chooses by node and role" filters_choose_nodes

first_step_compiles() {
    contains "$(session "$(variant eager interpreter.file=llvmjit interpreted.entryThreshold=never) $SUM" \
        "$EXPLAIN select n + 1 from numbers limit 1;")" "JIT:"
}
check "a chain may start with a compiler" first_step_compiles

each_backend_has_a_profile() {
    local settings profiles
    settings="$(variant counting interpreted.entryThreshold=never) $(profile_into profiles)"
    same 3003000 "$(session "$settings $SUM")"
    same $'3003000\n3003000' "$(session "$settings $SUM $SUM")"
    await_backends
    for _ in {1..100}; do
        profiles=("$CLUSTER"/profiles/*.emprof)
        ((${#profiles[@]} < 2)) || break
        sleep 0.1
    done
    same 2 "${#profiles[@]}"
    emprof merge -o all.emprof "${profiles[@]}"
    emprof top all.emprof | grep -E '9,000 +complete +SeqScan 1 on numbers, filter'
}
check "each backend saves a profile, with exact counts" each_backend_has_a_profile

settings_and_process_ids_share_a_profile() {
    local settings profiles
    settings="$(variant counting interpreted.entryThreshold=never) $(profile_into changed)"
    session "$settings $SUM" "$(variant other interpreted.entryThreshold=1000000) $SUM"
    await_backends
    profiles=("$CLUSTER"/changed/*.emprof)
    await_count "${profiles[0]}" 6,000
    # The next backend finds that profile under its own process id.
    session "select pg_backend_pid() as pid \\gset" "\\setenv PID :pid" \
        "\\! cp -p ${profiles[0]} $CLUSTER/changed/\$PID.emprof && rm ${profiles[0]}" "$settings $SUM"
    profiles=("$CLUSTER"/changed/*.emprof)
    same 1 "${#profiles[@]}"
    await_count "${profiles[0]}" 9,000
}
check "a change of configuration, or a process id used again, adds to the profile" settings_and_process_ids_share_a_profile

shipped_profile_is_exact() {
    session "$(profile_into exact) select count(*) from numbers a, generate_series(1, 300) b where a.n + b < 0;"
    await_count "$(echo "$CLUSTER"/exact/*.emprof)" 900,000 'NestLoop.*join_filter'
}
check "with the shipped configuration too, a profile has exact counts" shipped_profile_is_exact

loaded_in_parallel_operation() {
    sql emtier -c "create table few with (parallel_workers = 2) as select n from generate_series(1, 100) n" \
        -c "create function triangle(int) returns int8 language plpgsql immutable parallel safe
            as 'begin return (select sum(i) from generate_series(1, \$1 % 4) i); end'"
    same notice "$(PGOPTIONS='-c emtier.log=notice -c client_min_messages=warning' \
        session "create index on few (triangle(n));" "show emtier.log;")"
}
check "a provider that is first loaded in a parallel operation keeps its settings" loaded_in_parallel_operation

# With debug1, llvmjit reports in the middle of its work.
hot_comes_first() {
    session "$EARLY $LOG set client_min_messages = debug1; select n + 1 from numbers limit 4;" >output
    same $'hot:\ntime to inline\ncompiler took' "$(grep -oE 'hot:|time to inline|compiler took' output)"
}
check "the notice that an expression is hot comes before its compile" hot_comes_first

names_stay_text() {
    local output
    output=$(session "$EARLY $LOG" $'select n + 1 from numbers "%s%n\nERROR: \e[0m/é.x" limit 9;')
    contains "$output" 'on "%s%n\nERROR: \u001b[0m/é.x", output'
    finds_nothing '^ERROR' <<<"$output"
}
check "a table's name stays text in the log" names_stay_text

# warns SETTINGS PART
warns() {
    local output
    output=$(session "$1" "$SUM" "$EXPLAIN $SUM" "$EARLY" '\echo mended' "$EXPLAIN $SUM")
    contains "$(grep -m 1 '^WARNING:  emtier:' <<<"$output")" "$2"
    grep -x 3003000 <<<"$output"
    finds_nothing -E 'JIT|ERROR' <<<"${output%mended*}"
    contains "${output#*mended}" "JIT:"
}
check "a missing configuration is a warning, and queries run interpreted" warns "set emtier.config = 'no/such';" no/such
check "so is a mistake in one" warns "$(variant bad interpreted.entryThreshold=soon)" bad.emconf:1:
check "so is one for another host" warns "set emtier.config = client;" "the host has no compiler called"

check "a profile that cannot be saved is a warning" contains \
    "$(session "set emtier.profile_directory = 'no/such'; $SUM reset emtier.profile_directory; $SUM")" no/such/

only_superusers_set() {
    sql emtier -c "create role guest"
    same 3 "$(session "$SUM set role guest;" "set emtier.config = 'x';" "set emtier.profile_directory = 'x';" "$LOG" |
        grep -c 'permission denied to set parameter')"
    contains "$(session "set role guest; set emtier.config = 'x'; select n + 1 from generate_series(1, 2) n;")" \
        'permission denied to set parameter "emtier.config"'
}
check "only a superuser can change the settings" only_superusers_set

# PostgreSQL finds its folders from its program's place, so a copy under DESTDIR is a server of its own.
installs() {
    local root=$CLUSTER/root bin share
    bin=$("$PG_CONFIG" --bindir) share=$("$PG_CONFIG" --sharedir)
    make -C "$BUILD/obj" -o install install-postgres DESTDIR="$root" pkglibdir=/..
    mkdir -p "$root$bin"
    cp "$bin"/{postgres,pg_ctl} "$root$bin"
    cp -rn "$share"/. "$root$share"
    chmod -R a+rX "$root"
    cluster_copy emtier stock_copy
    PATH=$root$bin:$PATH cluster_start stock_copy -c jit_provider=emtier -c jit_above_cost=0 -c shared_preload_libraries=emtier
    SERVER=stock_copy session "$EARLY $LOG $SUM $SUM" >output
    same 1 "$(grep -c '^WARNING:  emtier: .*llvmjit.*queries run interpreted' output)"
    same 2 "$(grep -cx 3003000 output)"
    ln -s "$("$PG_CONFIG" --pkglibdir)"/{llvmjit*,bitcode} "$root$("$PG_CONFIG" --pkglibdir)"
    contains "$(SERVER=stock_copy session "$EARLY $EXPLAIN $SUM")" "Optimization true"
    same 1 "$(SERVER=stock_copy session "create extension emtier; select count(*) from emtier_statements where query like 'explain%';")"
}
check "the server ends soundly" server_is_sound
check "make install-postgres is enough for the provider and its view; without llvmjit there is a warning" installs

needs_no_ldconfig() {
    mkdir default && cd default
    "$TOP/configure" --disable-static --disable-dependency-tracking PG_CONFIG="$PG_CONFIG" CFLAGS=-O0
    make -j2 install-libLTLIBRARIES DESTDIR="$PWD/staged"
    make -j2 install-pkglibLTLIBRARIES pkglib_LTLIBRARIES=emtier.la DESTDIR="$PWD/staged"
    readelf -d staged/usr/local/lib/libem/emtier.so | grep -F 'runpath: [/usr/local/lib]'
}
check "under the default prefix, the provider finds libem without ldconfig" needs_no_ldconfig

# The server's own functions come first when a library is linked.
no_name_clashes() {
    nm -D --defined-only -j "$("$PG_CONFIG" --bindir)/postgres" | grep -v @ >server.names
    nm -D --undefined-only -j "$BUILD/lib/libem.so" | sed 's/@.*//' >wanted.names
    finds_nothing -xFf server.names wanted.names
}
check "libem calls no function whose name the server also uses" no_name_clashes
