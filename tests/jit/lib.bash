# shellcheck shell=bash disable=SC2034
# For the tests of emvm's compilers, after tests/lib.sh.

STRESS=-Xem:$TOP/tests/jit/stress.emconf
FIRST=-Xem:$TOP/tests/jit/first.emconf
OPTIMIZE=-XX:compiler.file=emjit
PROFILE=$TMP/run.emprof

compile_java() {
    [[ -f $TMP/classes/Odd.class ]] ||
        java --add-exports java.base/jdk.internal.org.objectweb.asm=ALL-UNNAMED \
            "$TOP/tests/jit/Assemble.java" "$TMP/classes" || exit
    javac -nowarn -cp "$TMP/classes" -d "$TMP/classes" "$TOP"/tests/jit/java/*.java "$@" || exit
    rm "$TMP/classes/Rules\$Missing.class"
}

# run [OPTION]... CLASS [ARGUMENT]...: in emvm, saving $PROFILE.
run() {
    timeout 300 emvm -XX:em.profile.out="$PROFILE" -cp "$TMP/classes" "$@" 2>&1
}

# Without the option, HotSpot's own optimiser would leave out stack traces.
run_in_java() {
    java -XX:-OmitStackTraceInFastThrow -cp "$TMP/classes" "$@"
}

figure() {
    emprof stats "$PROFILE" | sed -n "s/^$1=//p"
}

nothing_failed() {
    same "0 0" "$(figure compiles_failed) $(figure methods_skipped)" && return
    emprof events -n 0 "$PROFILE" | grep -A 1 failed
    return 1
}

# history_has METHOD PATTERN
history_has() {
    emprof why "$PROFILE" "$1" | tr -s ' \n' ' ' | grep -E -- "$2" >/dev/null
}

# eventually EXPECTED CONDITION AMOUNT [OPTION]... CLASS [ARGUMENT]...
# Compiles happen when they happen, so the program gets an ever larger amount of work, as its last
# argument, until the condition holds. Its output must be right every time.
eventually() {
    local expected=$1 condition=$2 amount=$3
    shift 3
    for _ in 1 2 3 4 5 6; do
        same "$expected" "$(run "$@" "$amount")"
        nothing_failed
        "$condition" && return
        amount=$((2 * amount))
    done
    echo "$condition never held"
    return 1
}
