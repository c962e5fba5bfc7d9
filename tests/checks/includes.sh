#!/bin/bash
# scripts/check-includes, on a small project of its own. lint.sh runs it on the real one.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

LISTED=(jit_intf/em port config profilers reports em/low em/high hosts/vm/base hosts/vm tools/tool bench/one examples)
mkdir -p scripts tests/unit "${LISTED[@]}"
cp "$TOP"/scripts/{check-includes,lint} scripts
printf '%s\n' '# Lowest first.' '' "${LISTED[@]}" >folders.txt
for folder in "${LISTED[@]}"; do
    : >"$folder/a.h"
done

# refuses FOLDER LINE MESSAGE: a file there, with this as its second line, gets the message.
refuses() {
    printf '%s\n' '#include <stdio.h>' "$2" >"$1/bad.c"
    fails 1 "$1/bad.c:2: $1 may not include $3" scripts/check-includes "$1/bad.c"
}

good_tree() {
    printf '#include %s\n' '"em/high/a.h"' '"em/low/a.h" /* why */' '"port/a.h"' '<em/a.h>' '<sys/stat.h>' >em/high/a.c
    printf '#include %s\n' '"hosts/vm/base/a.h"' '<em/a.h>' '<port/atomics.h>' >hosts/vm/a.c
    printf '#include %s\n' '"em/high/a.h"' '"../../hosts/vm/a.h"' '<port/a.h>' >tests/unit/a.c
    scripts/check-includes ./em/high/a.c "$PWD/hosts/vm/a.c" tests/unit/a.c port/a.h >out 2>&1
    same "" "$(cat out)"
}
check "includes that point down pass, as do system headers and anything in tests/" good_tree

upwards() {
    refuses em/low '#include "em/high/a.h"' "em/high, which comes after it"
    refuses em/low ' #  include"em/high/a.h"' "em/high, which comes after it"
    refuses hosts/vm/base '#include "hosts/vm/a.h"' "hosts/vm, which comes after it"
}
check "an include of a later folder fails" upwards

private_headers() {
    local folder
    for folder in hosts/vm tools/tool bench/one examples; do
        refuses "$folder" '#include "port/a.h"' "port, which is private"
    done
    for folder in config profilers reports em/low; do
        refuses hosts/vm "#include \"$folder/a.h\"" "$folder, which is private"
    done
}
check "hosts, tools, benchmarks and examples may not include the library's private headers" private_headers

unlisted_folders() {
    mkdir em/low/new
    : >em/low/new/empty.h
    fails 1 "em/low/new/empty.h:1: the folder em/low/new is not listed" scripts/check-includes em/low/new/empty.h
    refuses em/high '#include "em/low/new/empty.h"' "em/low/new, which is not listed"
    refuses em/high '#include "tests/unit/a.h"' "tests/unit, which is not listed"
}
check "a folder that is not listed fails, and so does an include of it" unlisted_folders

dodges() {
    local header
    for header in '"../high/a.h"' '"em/low/../high/a.h"' '"./a.h"' '"a.h"' '<../em/high/a.h>' "\"$PWD/em/high/a.h\""; do
        refuses em/low "#include $header" "${header:1:-1}: name a header by its path from the top"
    done
    refuses hosts/vm '#include "base/a.h"' "base, which is not listed"
    refuses em/low '#include <em/high/a.h>' "em/high with angle brackets"
    refuses hosts/vm '#include <port/a.h>' "port with angle brackets"
    refuses em/low '#include HEADER' "HEADER: name the header itself"
}
check "a relative path, angle brackets or a macro does not get round the check" dodges

every_fault() {
    printf '#include "%s/a.h"\n' config port reports | tee port/one.c >port/two.c
    fails 1 "port/one.c:1:" scripts/check-includes port/{one,two}.c
    same "port/one.c:1 port/one.c:3 port/two.c:1 port/two.c:3" \
        "$({ scripts/check-includes port/{one,two}.c 2>&1 || true; } | cut -d: -f1,2 | paste -sd ' ')"
}
check "every fault is named" every_fault

bad_usage() {
    fails 2 "Usage:" scripts/check-includes
    fails 1 "missing.c" scripts/check-includes port/missing.c
    mkdir twice
    cp -r scripts port twice
    printf '%s\n' port port >twice/folders.txt
    fails 1 "folders.txt:2: port is listed twice" twice/scripts/check-includes port/a.h
}
check "no file, a missing file and a folder that is listed twice are errors" bad_usage

# lint skips clang's tools if they are of another version.
through_lint() {
    mkdir bin
    printf '#!/bin/sh\necho version 1\n' | tee bin/clang-format >bin/clang-tidy
    chmod +x bin/*
    PATH=$PWD/bin:$PATH
    scripts/lint port/a.h
    echo '#include "config/a.h"' >port/up.h
    fails 1 "port/up.h:1: port may not include config" scripts/lint port/up.h
}
check "scripts/lint runs the check" through_lint
