#!/bin/bash
# The exports for other tools, each read back by such a tool.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

mkdir -p src/demo none
for class in Loop Other; do
    lines "package demo;" "class $class {" "int s = 0;" "for (int i = 0; i < 10; i++)" "s += i;" \
        "return s;" "catch" "}" >src/demo/$class.java
done

# The text of each label, as Graphviz would draw it.
drawn_texts() {
    dot -Tjson | jq -r '.. | .text? // empty'
}

dot_graph() {
    local texts
    texts=$(emprof export --format dot demo.emprof sum | drawn_texts)
    contains "$texts" $'demo/Loop.sum()I\n200 calls, 19,800 opcodes, counts stopped'
    contains "$texts" $'block 1, offset 4, line 4\n2,200 x 3 opcodes'
    same 2 "$(grep -cx ' 2,000' <<<"$texts")"
    same "6 7" "$(emprof export --format dot demo.emprof sum | gc -ne | awk '{ print $1, $2 }')"
    texts=$(emprof export --format dot hostile.emprof | drawn_texts)
    for name in "${SHOWN[@]}"; do contains "$texts" "$name"; done
    ./mockvm long.emprof "$(printf 'é%.0s' {1..20000})" m 1
    contains "$(emprof export --format dot long.emprof | drawn_texts)" "éé..."
}
check "dot: Graphviz draws the blocks, counts and names" dot_graph

lcov_counts() {
    same "TN: SF:demo/Loop.java FN:3,demo/Loop.sumAll()I FNDA:50,demo/Loop.sumAll()I FNF:1 FNH:1 \
BRDA:4,0,0,500 BRDA:4,0,1,50 BRDA:7,0,0,- BRDA:7,0,1,- BRF:4 BRH:2 \
DA:3,50 DA:4,550 DA:5,500 DA:6,50 DA:7,0 LF:5 LH:4 end_of_record" \
        "$(emprof export --format lcov demo.emprof sumAll | xargs)"
    fails 0 "incomplete for 1 method" emprof export --format lcov --source src -o demo.info demo.emprof
    local summary
    summary=$(genhtml --branch-coverage -o coverage demo.info 2>&1)
    # genhtml 2 warns of any file without the last lines of functions, which lcov 1 would misread.
    lacks "${summary/WARNING: (unsupported) Function begin\/end line exclusions/}" WARNING
    contains "$summary" "(8 of 10 lines)"
    contains "$summary" "(3 of 4 functions)"
    contains "$summary" "(6 of 16 branches)"
}
check "lcov: genhtml finds the functions, lines and branches" lcov_counts

lcov_names() {
    ./mockvm names.emprof demo/Loop 'a,b' 1 demo/Loop 'a,c' 1 demo/Loop $'<i>\nend_of_record' 1 \
        demo/Loop '😀' 1
    emprof export --format lcov --source src -o names.info names.emprof
    contains "$(genhtml -o names names.info)" "(4 of 4 functions)"
    contains "$(cat names/demo/Loop.java.func.html)" '&lt;i&gt;\u000Aend_of_record'
    same "${#SHOWN[@]}" "$(emprof export --format lcov hostile.emprof | grep -cx end_of_record)"
}
check "lcov: names stay whole and distinct" lcov_names

callgrind_costs() {
    emprof export --format callgrind --source src -o demo.callgrind demo.emprof
    local text
    text=$(callgrind_annotate --auto=yes --show-percs=no demo.callgrind 2>&1 | tr -s ' ')
    lacks "$text" WARNING
    contains "$text" "39,600 400 PROGRAM TOTALS"
    contains "$text" "19,800 200 src/demo/Loop.java:demo/Loop.sum()I [stopped]"
    contains "$text" "500 . return s;"
    same 39600 "$(awk '/^0x/ { sum += $3 } END { print sum }' demo.callgrind)"
    contains "$(cat demo.callgrind)" $'jcnd=200/2200 0x14 6\n0x9 4\njump=2000 0x4 4\n0x13 4'
    emprof export --format callgrind -o hostile.callgrind hostile.emprof
    text=$(callgrind_annotate --auto=no --threshold=100 hostile.callgrind 2>&1)
    lacks "$text" WARNING
    for name in "${SHOWN[@]}"; do contains "$text" ":$name"; done
}
check "callgrind: callgrind_annotate finds the costs, lines and names" callgrind_costs

# jq 1.7 prints 10.0 as it was written, and as 10 after any arithmetic.
trace_events() {
    emprof export --format trace -o trace.json demo.emprof
    same 0 "$(jq -f "$TOP/tests/emprof/nesting.jq" trace.json)"
    same '["demo/Loop.sum()I",51000,3000]["inline",51000,1000]["emit",52000,2000]' \
        "$(jq -jc '[.traceEvents[] | select(.ph == "X")][:3][] | [.name, .ts * 1, .dur * 1]' trace.json)"
    same '[["b",50000],["e",51000]][["b",50000],["e",54000]]' \
        "$(jq -jc '.traceEvents | map(select(.id)) | group_by(.id)[] | map([.ph, .ts * 1])' trace.json)"
    same "promoted purged queued" \
        "$(jq -r '[.traceEvents[] | select(.ph == "i").name] | unique | join(" ")' trace.json)"
    same "$(lines "${SHOWN[@]}" | sort)" "$(emprof export --format trace hostile.emprof |
        jq -r '.traceEvents[] | select(.cat == "compiled").name' | sort)"
}
check "trace: slices nest, and queue waits are async" trace_events

trace_overlaps() {
    ./mockvm -d overlap.emprof a/A first 300 a/A second 200
    emprof export --format trace -o overlap.json overlap.emprof
    same 0 "$(jq -f "$TOP/tests/emprof/nesting.jq" overlap.json)"
    jq '.traceEvents[].tid = 1' overlap.json >one-track.json
    (($(jq -f "$TOP/tests/emprof/nesting.jq" one-track.json) > 0))
}
check "trace: compiles that overlap on the host's threads get tracks of their own" trace_overlaps

inline_table() {
    local csv
    csv=$(emprof export --format inline-csv demo.emprof)
    contains "$csv" InlineUnprofitable,InlineEarlyFail,InlineImport,InlineLateFail,InlineSuccess
    contains "$csv" ",3000000,20,12,1,2,7,3,5,7,1,6"
    csv=$(emprof export --format inline-csv hostile.emprof)
    same $((${#SHOWN[@]} + 1)) "$(wc -l <<<"$csv")"
    contains "$csv" "'=1+1.m()I"
}
check "inline-csv: a row for each compile" inline_table

export_refuses() {
    cp demo.emprof copy.emprof
    ln -s copy.emprof link
    fails 1 "the profile itself" emprof export --format dot -o link copy.emprof
    cmp demo.emprof copy.emprof
    ./mockvm empty.emprof
    echo earlier >out
    fails 1 "no control-flow graph" emprof export --format dot -o out empty.emprof
    fails 1 "javac -g" emprof export --format lcov -o out empty.emprof
    fails 1 "none of the profile's source files" emprof export --format lcov --source none -o out demo.emprof
    fails 1 "install Graphviz" env PATH="$BUILD/bin" emprof export --format html -o out demo.emprof
    fails 1 "not a folder" emprof export --format html --source out -o out demo.emprof
    same earlier "$(cat out)"
    fails 1 "No space left" emprof export --format dot -o /dev/full demo.emprof
}
check "an export that is refused loses nothing" export_refuses

sources_stay_in_root() {
    echo "private text" >Secret.java
    ./mockvm escape.emprof ../Secret m 1 demo/../../Secret m 1 demo/Loop m 1
    local page
    page=$(emprof export --format html --source src escape.emprof)
    contains "$page" "return s;"
    lacks "$page" "private text"
    fails 0 "none of the profile's source files" emprof export --format html --source none -o x demo.emprof
}
check "a name in a profile cannot lead out of --source" sources_stay_in_root
