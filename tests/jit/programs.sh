#!/bin/bash
# The programs that test the interpreter do the same as in java under the compilers too.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/emvm/programs.bash
source "$TOP/tests/emvm/programs.bash"
# shellcheck source=tests/jit/lib.bash
source "$TOP/tests/jit/lib.bash"

compiles_alike() {
    same_as_java "$@" -XX:em.profile.out="$PROFILE"
    same 0 "$(figure compiles_failed)"
}

under_each_configuration() {
    for configuration in -Xem:auto -Xem:client -Xem:server -Xem:server_static "$STRESS"; do
        echo "$configuration"
        compiles_alike "$1" "$configuration"
    done
}

compile_programs
for name in "${PROGRAMS[@]}"; do
    check "$name does the same as in java under each configuration" under_each_configuration "$name"
    check "$name does so when the quick step compiles it before it runs" compiles_alike "$name" "$FIRST"
done
