# shellcheck shell=bash
# in_browser PAGE SUITE [JSON]: opens a page in headless Chromium, with no network or D-Bus, and runs one
# suite of page.js in it, with JSON as its argument. Prints a line for each of the suite's tests.
in_browser() {
    local flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
        --disable-background-networking --disable-component-update '--window-size=1400,900'
        '--host-resolver-rules=MAP * ~NOTFOUND' --user-data-dir="$TMP/browser")
    ((EUID != 0)) || flags+=(--no-sandbox)
    {
        echo '<!DOCTYPE html><meta charset="utf-8"><script>'
        cat "$TOP/tests/emprof/page.js"
        echo '</script>'
        cat "$1"
        echo "<script>runSuite('$2', '$(printf %s "${3:-null}" | jq -rR @base64)');</script>"
    } >"$1.test.html"
    HOME=$TMP DBUS_SYSTEM_BUS_ADDRESS=disabled: DBUS_SESSION_BUS_ADDRESS=disabled: \
        timeout 120 chromium "${flags[@]}" --dump-dom "file://$TMP/$1.test.html" \
        2>"$1.log" >"$1.dom"
    grep -E '^(ok|not ok) - ' "$1.dom" || { echo "not ok - $2: the page did not run" && tail "$1.log"; }
}
