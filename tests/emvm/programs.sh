#!/bin/bash
# Each program does the same in emvm's interpreter as in java.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/emvm/programs.bash
source "$TOP/tests/emvm/programs.bash"

compile_programs
for name in "${PROGRAMS[@]}"; do
    check "$name does the same as in java" same_as_java "$name" -Xem:interpreter
done
