#!/bin/bash
# The library alone, built with clang and strict warnings as errors, and its CUnit suites under the
# sanitizers.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/copy.sh
source "$TOP/tests/copy.sh"
copy_source source

build() {
    mkdir "$1"
    cd "$1"
    ../source/configure --disable-hosts --disable-static --enable-werror --enable-debug CC=clang \
        CFLAGS="-O1 -g -fsanitize=$1 -fno-sanitize-recover=all"
    make tests/unit/unit
}

# clang 14's runtimes cannot cope with the widest address randomisation of recent kernels.
run() {
    local fixed=(setarch -R)
    "${fixed[@]}" true 2>/dev/null || fixed=()
    TSAN_OPTIONS=halt_on_error=1 "${fixed[@]}" "$1/tests/unit/unit" >"$1.out"
}

for sanitizers in address,undefined thread; do
    check "the library builds with clang and -fsanitize=$sanitizers" build "$sanitizers"
    check "no report from -fsanitize=$sanitizers" run "$sanitizers"
    sed -E "s/^(ok|not ok) - /&[$sanitizers] /" "$sanitizers.out"
done
