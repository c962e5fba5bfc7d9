#!/bin/bash
# Endless or huge input meets a stated limit, under a memory cap.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
header='{"format":"emprof","version":1}'

capped() {
    (ulimit -v 800000 && exec "$@")
}

endless_line() {
    capped emprof stats <(echo "$header" && tr '\0' x </dev/zero)
}

deep_nesting() {
    capped emprof stats <(echo "$header" && head -c 1000000 /dev/zero | tr '\0' '[' && echo)
}

many_settings() {
    seq -f 'key%g=1' 50000 >many.emconf
    capped emprof check many.emconf
}

long_chain() {
    {
        echo "chains=c"
        echo "c.jits=$(seq -s, -f 'S%g' 65)"
        seq -f 'S%g.file=x' 65
    } >long.emconf
    capped emprof check long.emconf
}

check "an endless configuration" fails 1 '1 MiB' capped emprof check /dev/zero
check "an endless file that is no profile" fails 1 'not a profile' capped emprof stats /dev/zero
check "an endless line in a profile" fails 1 '128 MiB' endless_line
check "a million open brackets" fails 1 'depth' deep_nesting
check "50,000 settings" fails 1 'too many settings' many_settings
check "a chain of 65 steps" fails 1 '64' long_chain
