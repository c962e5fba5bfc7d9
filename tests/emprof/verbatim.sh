#!/bin/bash
# Names and source paths of a language that is not Java.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

mkdir -p app/b app/lib app2
for file in app/b/mandel.lua app/lib/util.lua app2/secret.lua; do seq -f "$file %g" 7 >"$file"; done
./mockvm -v lua.emprof b/mandel.lua 'b/mandel.lua:3 (level)' 200 "$PWD/app/lib/util.lua" util:3 10 \
    "$PWD/app2/secret.lua" absolute 1 ../app2/secret.lua relative 1

files_in() {
    emprof export --format lcov "$@" | sed -n 's/^SF://p' | LC_ALL=C sort | paste -sd ' '
}

names_are_whole() {
    emprof merge -o merged.emprof lua.emprof lua.emprof
    same 'b/mandel.lua:3 (level)' "$(emprof top --format json merged.emprof | jq -r '.methods[0].method')"
    same 'b/mandel.lua:3 (level)' "$(jq -r 'select(.event == "compiled").name' lua.emprof)"
    contains "$(emprof why lua.emprof mandel)" "recompiled by opt"
    contains "$(emprof top --by class merged.emprof)" "(no class)"
    contains "$(emprof export --format html lua.emprof)" '"verbatim":["b/mandel.lua:3 (level)",'
}
check "a full name is shown as it was given" names_are_whole

check "a saved profile is found by full name" contains \
    "$(./mockvm -v -XX:em.profile.in=lua.emprof warm.emprof x util:3 1 && emprof stats warm.emprof)" profiles_preloaded=1

check "lcov has each path as it was given" same \
    "../app2/secret.lua $PWD/app/lib/util.lua $PWD/app2/secret.lua b/mandel.lua" "$(files_in lua.emprof)"

only_below_source() {
    same "$PWD/app/lib/util.lua app/b/mandel.lua" "$(files_in --source app lua.emprof)"
    emprof export --format html --source app -o page.html lua.emprof
    grep -q "app/lib/util.lua 5" page.html
    finds_nothing "secret.lua 5" page.html
}
check "with --source, only files below it are read" only_below_source
