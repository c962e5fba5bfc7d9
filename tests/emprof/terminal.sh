#!/bin/bash
# What changes on a terminal, which script(1) provides.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

export TERM=xterm
unset NO_COLOR
long=org/example/of/a/very/deeply/nested/package/AbstractSingletonProxyFactoryBean
./mockvm -u long.emprof $long createTheMainInterceptorForTheProxy 5000 \
    "wide/$(printf '漢字%.0s' {1..30})" m 4000 $long broken 3000
./mockvm short.emprof $long createTheMainInterceptorForTheProxy 1 a/A m 1

# on_terminal COLUMNS COMMAND
on_terminal() {
    SHELL=/bin/sh script -qec "stty cols $1; $2" /dev/null </dev/null | tr -d '\r'
}

fits() {
    local text
    for command in "top long.emprof" "events long.emprof" "why long.emprof broken" \
        "diff short.emprof long.emprof" "blocks long.emprof create" "traces long.emprof"; do
        (($(sh -c "emprof $command" | wc -L) > 80))
        text=$(on_terminal 80 "NO_COLOR=1 emprof $command")
        echo "$text"
        (($(wc -L <<<"$text") <= 80))
    done
    contains "$(on_terminal 80 "emprof events long.emprof")" AbstractSingletonProxyFactoryBean.broken
    contains "$(on_terminal 40 "emprof top --format csv long.emprof")" "$long.broken()I"
}
check "reports fit the terminal, and are whole anywhere else" fits

colours() {
    for command in "events long.emprof" "why long.emprof broken" "diff short.emprof long.emprof"; do
        contains "$(on_terminal 80 "emprof $command")" $'\e['
        contains "$(on_terminal 80 "NO_COLOR= emprof $command")" $'\e['
        lacks "$(on_terminal 80 "NO_COLOR=1 emprof $command")" $'\e'
        lacks "$(on_terminal 80 "TERM=dumb emprof $command")" $'\e'
        lacks "$(on_terminal 80 "emprof $command | cat")" $'\e'
    done
}
check "colour is only for a terminal, and not with NO_COLOR" colours

# A dot that starts late makes the work long on any machine.
progress() {
    mkdir slow
    lines '#!/bin/sh' 'sleep 0.5' "exec '$(command -v dot)' \"\$@\"" >slow/dot
    chmod +x slow/dot
    PATH=$PWD/slow:$PATH
    contains "$(on_terminal 80 "emprof export --format html -o page.html demo.emprof")" \
        "Laying out graphs: 0 of 1"
    same "" "$(emprof export --format html -o page.html demo.emprof 2>&1)"
}
check "long work shows progress, on a terminal only" progress
