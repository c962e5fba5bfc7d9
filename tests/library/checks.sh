#!/bin/bash
# The tests of tests/lib.sh: no test may pass because its command died without a word.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

# verdict_is VERDICT CODE
verdict_is() {
    local output
    output=$(bash -c "source '$TOP/tests/lib.sh'; body() { $2; }; check it body")
    same "$1 - it" "${output%%$'\n'*}"
}

while IFS='|' read -r verdict name code; do
    check "$name" verdict_is "$verdict" "$code"
done <<'END'
ok|silence from a command that succeeds passes|same "" "$(true)"
not ok|silence from a command that fails does not|same "" "$(false)"; same a a
not ok|nor from one that is missing|same "" "$(no-such-command 2>/dev/null)"
not ok|nor from the head of a pipe|same "" "$(false | cat)"
not ok|two commands that fail are not the same|same "$(false)" "$(false)"
not ok|a failure inside a condition is seen|[[ $(false) != text ]]
not ok|a crash after the right output is seen|contains "$(sh -c 'echo text; kill -KILL $$')" text
ok|an error message that was expected passes|contains "$(sh -c 'echo text; exit 1')" text
ok|a failure that the test allows passes|same "" "$(false || true)"
ok|a search with no match finds nothing|finds_nothing text /dev/null
not ok|a search of a missing file does not|finds_nothing text /no/such/file
END
