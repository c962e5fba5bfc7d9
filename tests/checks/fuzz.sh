#!/bin/bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

for source in "$TOP"/tests/fuzz/*.c; do
    target=$(basename "$source" .c)
    check "a short seeded fuzz of $target finds nothing" \
        env FUZZ_DIR="$TMP" "$TOP/scripts/fuzz" "$target" -seed=1 -runs=5000
done
