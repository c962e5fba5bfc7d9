#!/bin/bash
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

loads_without_a_warning() {
    same "" "$(emprof check "$1" 2>&1 >/dev/null)"
    same "$(emprof check "$1")" "$(emprof check "$(basename "$1" .emconf)")"
}
for file in "$TOP"/config/*.emconf; do
    check "$(basename "$file") loads without a warning, by path and by name" loads_without_a_warning "$file"
done

every_key_is_in_the_manual() {
    local key keys
    mapfile -t keys < <(grep -oE '^    \{"[a-zA-Z.]+", KEY_' "$TOP/config/keys.c" | cut -d'"' -f2)
    for key in "${keys[@]}"; do
        contains "$(cat "$TOP/docs/configuration.md")" "$key\`"
    done
    [[ -n $key ]]
}
check "every key is in the manual" every_key_is_in_the_manual

harmony_files_pass() {
    local files=("$1"/*.emconf)
    same 15 "${#files[@]}"
    for file in "${files[@]}"; do
        contains "$(emprof check "$file")" chains=
    done
}
harmony=${HARMONY_EMCONF:-$TOP/../shared/harmony-emconf}
if [[ -d $harmony ]]; then
    check "Apache Harmony's 15 files pass" harmony_files_pass "$harmony"
else
    skip "Apache Harmony's files" "set HARMONY_EMCONF to their folder"
fi
