#!/bin/bash
# merge and diff.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

./mockvm one.emprof a/A up 10 a/A down 60 a/A steady 20 a/A gone 10
./mockvm two.emprof a/A up 60 a/A down 5 a/A steady 20 a/A fresh 15
./mockvm -c 7 edited.emprof a/A up 30

calls_in() {
    emprof top --format json "$1" | jq -r '[.methods[] | "\(.method[4:-3])=\(.calls)"] | join(" ")'
}

merge_adds() {
    same "" "$(emprof merge -o sum.emprof one.emprof two.emprof 2>&1)"
    same "up=70 down=65 steady=40 fresh=15 gone=10" "$(calls_in sum.emprof)"
    contains "$(emprof top sum.emprof)" "19,800 opcodes"
    contains "$(emprof blocks sum.emprof up)" " 770 "
    emprof merge --weights 0.5,2 -o sum.emprof one.emprof two.emprof
    same "up=125 steady=50 down=40 fresh=30 gone=5" "$(calls_in sum.emprof)"
    emprof merge -o sum.emprof sum.emprof one.emprof
    same "up=135 down=100 steady=70 fresh=30 gone=15" "$(calls_in sum.emprof)"
}
check "merge adds counts, with weights, and into one of its inputs" merge_adds

merge_keeps_versions_apart() {
    fails 0 "edited.emprof: the checksum of a/A.up()I differs" \
        emprof merge -o versions.emprof one.emprof edited.emprof edited.emprof
    same "down=60 up=60 steady=20 gone=10 up=10" "$(calls_in versions.emprof)"
    same 2 "$(emprof why versions.emprof up | grep -c '^  checksum ')"
    same "FNDA:60,a/A.up()I" "$(emprof export --format lcov versions.emprof up | grep FNDA)"
    same 2 "$(emprof export --format callgrind versions.emprof up | grep -c '^fn=.* #0000000[07]$')"
}
check "a method whose checksum differs is reported, and never mixed" merge_keeps_versions_apart

merge_refuses() {
    cp one.emprof kept.emprof
    fails 1 missing.emprof emprof merge -o kept.emprof two.emprof missing.emprof
    cmp one.emprof kept.emprof
    for weights in 1 1,2,3 "1," 1,-1 1,0 1,nan 1,inf 1,x; do
        fails 2 "takes 2 numbers" emprof merge --weights "$weights" -o x one.emprof two.emprof
    done
    fails 2 "needs -o" emprof merge one.emprof
    fails 1 no/such emprof merge -o no/such one.emprof
}
check "a merge that fails leaves its output as it was" merge_refuses

peak_kilobytes() {
    command time -f %M emprof merge -o many.emprof "$@" 2>&1 | tail -n 1
}

merge_memory() {
    ./mockvm -r 2000 run.emprof a/A m 1
    local runs=()
    for _ in {1..30}; do runs+=(run.emprof); done
    local few many
    few=$(peak_kilobytes "${runs[@]:0:3}")
    many=$(peak_kilobytes "${runs[@]}")
    echo "$few KB for 3 runs, $many KB for 30"
    ((many < few * 3 / 2))
    contains "$(emprof top many.emprof)" "5,940,000 opcodes"
}
check "merge's memory does not grow with the number of runs" merge_memory

diff_sorts_changes() {
    same "Old      one.emprof: 9,900 opcodes, counts complete
New      two.emprof: 9,900 opcodes, counts complete
Overlap  35.00%
Hotter
 +50.00  60.00%   5,940 complete   a/A.up()I
Colder
 -55.00   5.00%     495 complete   a/A.down()I
Appeared
 +15.00  15.00%   1,485 complete   a/A.fresh()I
Gone
 -10.00   0.00%     990 complete   a/A.gone()I" "$(emprof diff one.emprof two.emprof | grep -vE '^( change|$)')"
    contains "$(emprof diff one.emprof edited.emprof)" "* a/A.up()I"
    contains "$(emprof diff -n 1 one.emprof edited.emprof)" "... 2 more"
    contains "$(emprof diff one.emprof demo.emprof)" "counts incomplete for 1 method"
    contains "$(emprof diff one.emprof demo.emprof)" "stopped    demo/Loop.sum()I"
    ./mockvm -XX:main.filter=-a/A.up filtered.emprof a/A up 10 a/A down 60
    contains "$(emprof top -n 0 --format csv filtered.emprof)" filtered,none
    lacks "$(emprof diff one.emprof filtered.emprof)" a/A.up
    contains "$(emprof diff one.emprof hostile.emprof)" "${SHOWN[3]}"
}
check "diff shows what got hotter and colder, appeared and went" diff_sorts_changes

diff_limit() {
    emprof merge --weights 3 -o longer.emprof one.emprof
    same "Overlap  100.00%" "$(emprof diff one.emprof longer.emprof | tail -n 1)"
    emprof diff --min-overlap 100 one.emprof longer.emprof
    emprof diff --min-overlap 35% one.emprof two.emprof
    fails 3 "35.00%, is below the limit of 35.1%" emprof diff --min-overlap 35.1 one.emprof two.emprof
    fails 0 "Overlap  0.00%" emprof diff one.emprof demo.emprof
    fails 2 "from 0 to 100" emprof diff --min-overlap 101 one.emprof two.emprof
    ./mockvm idle.emprof a/A up 0
    fails 1 "idle.emprof has no counts" emprof diff one.emprof idle.emprof
}
check "diff ignores a run's length, and exits with 3 below --min-overlap" diff_limit

./mockvm base.emprof a/A big 80 a/A small 2 a/A less 18
./mockvm more.emprof a/A big 90 a/A small 6 a/A less 13 a/A fresh 1

growth_limits() {
    same "Change   +990 opcodes (+10.00%)
Grew
   +990    +12.50%  7,920  8,910    a/A.big()I
   +396   +200.00%    198    594 !  a/A.small()I
    +99        new      0     99 !  a/A.fresh()I
Shrank
   -495    -27.78%  1,782  1,287    a/A.less()I
! The method is past its limit." \
        "$(emprof diff --max-method-growth 50 base.emprof more.emprof | tail -n +4 | grep -vE '^( change|$)')"
    emprof diff --max-growth 10 base.emprof more.emprof
    emprof diff --max-growth 0 more.emprof base.emprof
    fails 3 "by 10.00% (990 opcodes), more than the limit of 9.9%; most of all in a/A.big()I" \
        emprof diff --max-growth 9.9% base.emprof more.emprof
    fails 3 "1 method grew by more than the limit of 50%; most of all in a/A.small()I" \
        emprof diff --max-method-growth 50 --min-change 396 base.emprof more.emprof
    emprof diff --max-method-growth 50 --min-change 397 base.emprof more.emprof
    emprof merge --weights 10 -o tenfold.emprof base.emprof
    fails 3 "900.00%" emprof diff --max-growth 500 --min-overlap 100 base.emprof tenfold.emprof
    contains "$(emprof diff --absolute base.emprof tenfold.emprof)" "+71,280"
    fails 2 "not '2,5'" emprof diff --max-growth 2,5 base.emprof more.emprof
}
check "diff exits with 3 if the total or a method grew past its limit" growth_limits

# jq 1.7 prints 10.0 as it was written, and as 10 after any arithmetic.
growth_formats() {
    same '[false,1,9900,10890,990,10,"a/A.big()I",12.5,null,-495]' \
        "$(emprof diff --format json --max-growth 5 base.emprof more.emprof | jq -c '[.passed, (.failures | length),
            .old.total, .new.total, .change, .growth * 1, .grew[0].method, .grew[0].growth,
            .grew[2].growth, .shrank[0].change]')"
    fails 3 "### Failed: +990 opcodes (+10.00%)" emprof diff --format markdown --max-growth 5 base.emprof more.emprof
    fails 0 "| a/A.small()I | +396 | +200.00% | 198 | 594 |" emprof diff --format markdown base.emprof more.emprof
    ./mockvm marked.emprof '<b>|*x*' '[a](b)' 1
    contains "$(emprof diff --format markdown base.emprof marked.emprof)" '| \<b\>\|\*x\*.\[a\](b)()I |'
}
check "diff writes JSON, and Markdown in which names stay text" growth_formats

gate_refuses() {
    fails 1 "the counts of demo/Loop.sum()I are not complete (stopped)" \
        emprof diff --max-growth 1000 base.emprof demo.emprof
    ./mockvm -u -XX:em.profile.keepUnloaded=1 lossy.emprof a/A big 80 a/A small 2
    fails 1 "1 unloaded method" emprof diff --max-method-growth 1000 lossy.emprof base.emprof
    ./mockvm skipping.emprof a/A big 80 a/A refused 2
    contains "$(emprof top skipping.emprof)" $'has the reasons:\n  a/A.refused()I'
    same a/A.refused\(\)I "$(emprof top --format json -n 1 skipping.emprof | jq -r '.skipped[]')"
    fails 1 "a/A.refused()I was skipped" emprof diff --max-growth 1000 base.emprof skipping.emprof
    emprof diff --max-growth 1000 --allow-skipped base.emprof skipping.emprof
    ./mockvm -XX:main.filter=-a/A.less hiding.emprof a/A big 90 a/A small 2 a/A less 18
    fails 1 "a/A.less()I was rejected by a filter" emprof diff --max-growth 5 base.emprof hiding.emprof
    fails 3 "grew by 12.20%" emprof diff --max-growth 5 --allow-skipped base.emprof hiding.emprof
}
check "the gate refuses counts that stopped, were lost, or were skipped or filtered" gate_refuses

subtracts() {
    emprof merge -o later.emprof one.emprof two.emprof
    emprof subtract -o window.emprof later.emprof one.emprof
    same "up=60 steady=20 fresh=15 down=5 gone=0" "$(calls_in window.emprof)"
    same "$(emprof blocks two.emprof up)" "$(emprof blocks window.emprof up)"
    fails 1 "the later one first" emprof subtract -o window.emprof one.emprof later.emprof
    contains "$(calls_in window.emprof)" up=60
    fails 2 "needs -o" emprof subtract later.emprof one.emprof
}
check "subtract leaves the counts between two profiles, and refuses the wrong order" subtracts
