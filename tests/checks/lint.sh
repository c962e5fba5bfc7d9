#!/bin/bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

lint() {
    "$TOP/scripts/lint" | tee lint.out
}
check "the linters find nothing" lint
sed -n '/^skipped - /p' lint.out

only_port_names_apr_and_log4c() {
    cd "$TOP"
    finds_nothing -rlE '#include <(apr|log4c)' --include='*.[ch]' config profilers reports em hosts tools jit_intf
}
check "only port/ names APR or log4c" only_port_names_apr_and_log4c
