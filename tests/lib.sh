# shellcheck shell=bash
# Sourced by each end-to-end test. It starts in an empty folder, $TMP, which goes when it ends.
#
#   check NAME COMMAND...   one test: it passes if the command, usually a function, succeeds.
#                           The command runs in a subshell with errexit, so any failing line fails it.
#   skip NAME REASON
#   same EXPECTED ACTUAL
#   contains TEXT PART
#   fails STATUS PART COMMAND...   the command exits so, with PART in what it prints
set -uo pipefail

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$TOP/build
AGENT=$BUILD/lib/libem/libemagent.so
JAVA_HOME=$(sed -n 's/^EMVM_JAVA_HOME = //p' "$BUILD/obj/Makefile")
NEWEST_JAVA_HOME=${NEWEST_JAVA_HOME:-$("$TOP/scripts/jdk25")}
PATH=$BUILD/bin:$JAVA_HOME/bin:$PATH
TMP=$(mktemp -d)
export TOP BUILD AGENT JAVA_HOME NEWEST_JAVA_HOME TMP LC_ALL=C.UTF-8
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS CLASSPATH
trap 'rm -rf "$TMP"' EXIT
cd "$TMP" || exit

check() {
    local name=$1 status
    shift
    (
        set -e
        "$@"
    ) >"$TMP/.output" 2>&1
    status=$?
    if ((status == 0)); then
        echo "ok - $name"
    else
        echo "not ok - $name"
        tail -n 40 "$TMP/.output" | sed 's/^/#   /'
    fi
}

skip() {
    echo "skipped - $1: $2"
}

same() {
    [[ $1 == "$2" ]] && return
    diff <(echo "$1") <(echo "$2") | head -n 30
    return 1
}

contains() {
    [[ $1 == *"$2"* ]] && return
    printf 'expected to find: %s\nin: %s\n' "$2" "${1:0:3000}"
    return 1
}

fails() {
    local expected=$1 part=$2 output status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    contains "$output" "$part" && same "exit $expected" "exit $status"
}
