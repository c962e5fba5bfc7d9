#!/bin/bash
# The commands that read one profile or configuration, and how they refuse bad input.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

top_as_csv() {
    same "method,calls,opcodes,share,cumulative,state,counts
demo/Loop.sum()I,200,19800,50.0000,50.0000,recompiled,stopped
demo/Other.broken()I,150,14850,37.5000,87.5000,hot,complete
demo/Loop.sumAll()I,50,4950,12.5000,100.0000,cold,complete
demo/Other.idle()I,0,0,0.0000,100.0000,cold,complete" "$(emprof top --format csv demo.emprof)"
}
check "top ranks by opcodes, with shares" top_as_csv

top_formats_agree() {
    contains "$(emprof top demo.emprof)" "39,600 opcodes"
    same '[39600,"demo/Other.broken()I",150,14850,37.5,87.5,"hot","complete"]' \
        "$(emprof top --format=json demo.emprof | jq -c '[.opcodes, .methods[1][]]')"
    for format in text csv json; do
        same 2 "$(emprof top --format $format --min 14850 demo.emprof | grep -c demo/)"
        same 1 "$(emprof top --format $format --min 14851 demo.emprof | grep -c demo/)"
        same 3 "$(emprof top demo.emprof -n 3 --format $format | grep -c demo/)"
    done
}
check "top's formats agree on totals, -n and --min" top_formats_agree

large_profile() {
    ./mockvm -r 100000 large.emprof org/example/Generated compute 7
    ulimit -v $((200 * 1000))
    same 100001 "$(emprof top --format csv -n 0 large.emprof | wc -l)"
    same 20 "$(emprof top large.emprof | grep -c Generated)"
}
check "top reads 100,000 methods within 200 MB" large_profile

stats_and_check() {
    same "$(lines profiles_purged=12 loaders_unloaded=1 promoted=2 recompiled=1 compiles_failed=1)" \
        "$(emprof stats demo.emprof |
            grep -E '^(profiles_purged|loaders_unloaded|promoted|recompiled|compiles_failed)=')"
    lines chains=c c.jits=j j.file=x j.genProfile=p p.profilerType=EDGE_PROFILER p.entryTreshold=5 \
        >my.emconf
    contains "$(emprof check my.emconf)" p.entryThreshold=10000
    contains "$(emprof check -XX:p.entryThreshold=7 my.emconf)" p.entryThreshold=7
    contains "$(emprof check my.emconf 2>&1 >/dev/null)" "warning: my.emconf:6"
    echo p.tbsTimeout=soon >>my.emconf
    fails 1 "my.emconf:7: " emprof check my.emconf
}
check "stats and check print key=value lines" stats_and_check

why_and_blocks() {
    local why
    why=$(emprof why demo.emprof broken)
    contains "$why" "14,850 (37.5% of all)"
    contains "$why" "and since unloaded"
    contains "$why" "failed      by opt in 3.0 ms, after 4.0 ms in the queue: no registers"
    lacks "$why" compiled
    contains "$(emprof why demo.emprof sumAll)" "50 of 100 entries"
    same "200 2,200 2,000 200 0" \
        "$(emprof blocks demo.emprof sum | awk '$1 ~ /^[0-9]+$/ { print $2 }' | xargs)"
    same "2,000 demo/Loop.sum()I" "$(emprof traces -n 1 demo.emprof | awk '/demo/ { print $2, $NF }')"
}
check "why, blocks and traces give a method's figures" why_and_blocks

kinds_of() {
    emprof events "$@" | awk '$2 == "s" { print $3 } $1 == "..." { print $2 }' | xargs
}

events_in_order() {
    same "promoted promoted compiled failed purged" "$(kinds_of -n 0 demo.emprof)"
    same "promoted promoted 2 purged" "$(kinds_of -n 3 demo.emprof)"
    contains "$(emprof events demo.emprof)" "12 profiles of loader 1"
    ./mockvm -XX:em.events=2 lossy.emprof a/A m 100
    contains "$(emprof events lossy.emprof)" "lost 1 event."
}
check "events lists the first and last decisions, and says what was lost" events_in_order

found_by() {
    emprof why "$1" "$2" | sed -n 1p
}

method_names() {
    for query in 'demo/Loop.sum()I' 'demo.Loop.sum()I' demo.Loop.sum Loop.sum sum 'sum(' 'um()'; do
        same 'demo/Loop.sum()I' "$(found_by demo.emprof "$query")"
    done
    same 'demo/Loop.sumAll()I' "$(found_by demo.emprof mAl)"
    fails 1 $'fits 2 methods:\n  demo/Loop.sum()I\n  demo/Loop.sumAll()I' emprof why demo.emprof Loop
    fails 1 $'nearest are:\n  demo/Other.idle()I' emprof blocks demo.emprof Other.Idel
    fails 1 $'nearest are:\n  demo/Loop.sumAll()I' emprof export --format dot demo.emprof sumall
}
check "a method is found by any unambiguous part, or the nearest are listed" method_names

hostile_names() {
    same "$(lines "${SHOWN[@]}")" "$(emprof top --format json hostile.emprof | jq -r '.methods[].method')"
    local csv text
    csv=$(emprof top --format csv hostile.emprof)
    same $((${#SHOWN[@]} + 1)) "$(wc -l <<<"$csv")"
    contains "$csv" $'\n'"'=1+1.m()I,"
    contains "$csv" $'\n'"\"say \"\"hi\"\", it's\\N&amp;.m()I\","
    text=$(emprof top hostile.emprof && emprof events -n 0 hostile.emprof)
    lacks "$text" $'\e'
    for i in "${!SHOWN[@]}"; do
        contains "$text" "${SHOWN[i]}"
        same "${SHOWN[i]}" "$(found_by hostile.emprof "${SHOWN[i]}")"
        same "${SHOWN[i]}" "$(found_by hostile.emprof "${HOSTILE[i]}")"
    done
    fails 1 'no\u001B[0m' emprof top $'no\e[0m'
}
check "hostile names stay text, and can be typed as they are shown" hostile_names

empty_profile() {
    ./mockvm empty.emprof
    same '{"opcodes":0,"methods":[]}' "$(emprof top --format json empty.emprof | jq -c .)"
    contains "$(emprof events empty.emprof)" "no events"
    fails 1 "has no methods" emprof why empty.emprof main
}
check "a profile may be empty" empty_profile

bad_input() {
    head -n -1 demo.emprof >cut.emprof
    for command in top stats events traces "export --format html" "diff demo.emprof" "merge -o x" \
        "subtract -o x demo.emprof"; do
        for file in cut.emprof missing.emprof mockvm .; do
            # shellcheck disable=SC2086
            fails 1 "$file" emprof $command $file
        done
    done
    fails 1 "No space left" bash -c 'emprof stats demo.emprof >/dev/full'
}
check "bad input and a full disk exit with 1, and name the cause" bad_input

bad_usage() {
    fails 2 "Usage:" emprof
    fails 2 "no command 'tpo'" emprof tpo
    fails 2 "too few" emprof why demo.emprof
    fails 2 "too many" emprof top demo.emprof demo.emprof
    fails 2 "not '-1'" emprof top -n -1 demo.emprof
    fails 2 "not '1e3'" emprof top --min 1e3 demo.emprof
    fails 2 "-n needs a value" emprof top demo.emprof -n
    fails 2 "no format 'xml'" emprof top --format xml demo.emprof
    fails 2 "no option --weights" emprof top --weights 1 demo.emprof
    fails 2 "no option --colour" emprof top --colour demo.emprof
    fails 2 "no option -o" emprof stats -o x demo.emprof
    fails 2 "needs --format" emprof export demo.emprof
    fails 2 "is empty" emprof why demo.emprof ""
}
check "bad usage exits with 2" bad_usage

by_time() {
    make_timed_profile
    contains "$(emprof top timed.emprof | tr -s ' ')" "$(lines "70 ms in methods; shares are of this time" \
        "7 ms more outside them, in the VM itself or in native code" " share cumul time opcodes calls counts method" \
        " 64.3% 64.3% 45 ms 4,950 50 stopped demo/Loop.sumAll()I")"
    same "$(lines method,calls,opcodes,share,cumulative,state,counts,time_ns,time_share \
        "demo/Loop.sumAll()I,50,4950,20.0000,20.0000,recompiled,stopped,45000000,64.2857")" \
        "$(emprof top --format csv -n 1 timed.emprof)"
    same '[70000000,[25000000]]' "$(emprof top --format json --min 5000 timed.emprof | jq -c '[.time_ns, [.methods[].time_ns]]')"
    contains "$(emprof top --by class timed.emprof | tr -s ' ')" "100.0% 100.0% 70.0 ms 24,750 250 2"
    contains "$(emprof why timed.emprof sumAll | tr -s ' ')" "$(lines " time 45.0 ms (64.3% of all)")"
    contains "$(emprof why timed.emprof sumAll)" "expected opt to cost 2.0 ms and save 30.0 ms. It cost 3.0 ms"
    contains "$(emprof events timed.emprof)" "2 compiles by opt to cost 4.0 ms and save 45.0 ms. The cost was 6.0 ms"
    same '[121000]' "$(emprof export --format trace timed.emprof | jq -c '[.traceEvents[] | select(.cat == "dropped").dur * 1]')"
}
check "with time samples, top ranks by time, and why and events say what the policy expected and got" by_time

help_and_manual() {
    local commands
    commands=$(emprof --help | awk '/^  [a-z]+  +[A-Z]/ { print $1 }')
    same 16 "$(wc -l <<<"$commands")"
    for command in $commands; do
        contains "$(emprof "$command" --help)" "Usage: emprof $command "
        grep -q "^\.SS $command\$" "$BUILD/share/man/man1/emprof.1"
        grep -q "emprof $command " "$TOP"/docs/{emprof,coverage}.md
    done
    [[ $(emprof --version) =~ ^emprof\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
}
check "every command has help, and is in the manuals" help_and_manual
