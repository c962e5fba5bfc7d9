# shellcheck shell=bash
# in_browser PAGE SUITE [PAGE SUITE]...: opens each page in headless Chromium, with no network or D-Bus, and
# runs one suite of page.js on it. Prints a line for each of the suite's tests.
in_browser() {
    HOME=$TMP DBUS_SYSTEM_BUS_ADDRESS=disabled: DBUS_SESSION_BUS_ADDRESS=disabled: \
        timeout 300 node "$TOP/tests/emprof/page.js" "$@" 2>browser.log ||
        { echo "not ok - the browser did not finish: $*" && tail browser.log; }
}
