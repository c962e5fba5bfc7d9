#!/bin/bash
# Java's corners and random methods give what java gives, in the code of each step.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/jit/lib.bash
source "$TOP/tests/jit/lib.bash"

read -ra seeds <<<"${SEEDS:-1 2 3}"
compile_java
for seed in "${seeds[@]}"; do
    run_in_java Generate "$seed" 25 >"Random$seed.java"
done
compile_java Random*.java

is_optimized() {
    history_has "$method" 'compiled by optimizer'
}

# in_each_tier CLASS METHOD: the stress run lasts until the method has been optimised.
in_each_tier() {
    local expected method=$2
    expected=$(run_in_java "$1" 1)
    same "$expected" "$(run -Xem:interpreter "$1" 1)"
    same "$expected" "$(run "$FIRST" "$1" 2)"
    nothing_failed
    same "$expected" "$(run "$FIRST" "$OPTIMIZE" "$1" 2)"
    nothing_failed
    eventually "$expected" is_optimized 40 "$STRESS" "$1"
}

check "division, shifts, NaN, conversions, exceptions and overflow" in_each_tier Corners Corners.outer
check "volatile fields and monitors, across threads" in_each_tier Racing Racing.count
check "subroutines and wide instructions" in_each_tier Subroutines Old.applyAsInt
check "narrowing, tests of null, and handlers at the stack's end" in_each_tier Rules Rules.descend

sees_new_class() {
    local method=Overriding.wrongCalls
    eventually $'0\n0' is_optimized 40 -Xem:server -XX:warmth.backedgeThreshold=100 \
        -XX:edges.backedgeThreshold=2000 Overriding
}
check "a running loop sees a class that overrides what it has inlined" sees_new_class
for seed in "${seeds[@]}"; do
    check "the random methods of seed $seed" in_each_tier "Random$seed" "Random$seed.m24"
done
