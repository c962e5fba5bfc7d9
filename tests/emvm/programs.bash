# shellcheck shell=bash
# For the tests that run programs/, after tests/lib.sh.

LIBRARIES=/usr/share/java/xz.jar:/usr/share/java/commons-lang3.jar:/usr/share/java/asm.jar
PROGRAM_OPTIONS=(-Xmx64m -cp "$TMP/classes:$LIBRARIES")

# Sets PROGRAMS to their names.
compile_programs() {
    javac -nowarn -encoding UTF-8 -cp "$LIBRARIES" -d "$TMP/classes" \
        "$TOP"/tests/emvm/programs/*.java || exit
    # shellcheck disable=SC2034
    mapfile -t PROGRAMS < <(basename -s .java "$TOP"/tests/emvm/programs/*.java)
}

# outcome NAME VM [OPTION]...: a program's output, its errors and its exit status.
outcome() {
    local name=$1 status=0
    shift
    timeout 120 "$@" "${PROGRAM_OPTIONS[@]}" "programs.$name" </dev/null 2>"$TMP/errors" || status=$?
    cat "$TMP/errors"
    echo "exit $status"
}

# same_as_java NAME [EMVM OPTION]...
same_as_java() {
    local name=$1
    shift
    [[ -f $TMP/$name.expected ]] || outcome "$name" java >"$TMP/$name.expected"
    # A program that does not start would do so in the same way in both.
    (($(wc -l <"$TMP/$name.expected") > 2))
    same "$(<"$TMP/$name.expected")" "$(outcome "$name" emvm "$@")"
}
