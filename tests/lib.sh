# shellcheck shell=bash
# Sourced by each end-to-end test. It starts in an empty folder, $TMP, which goes when it ends.
#
#   check NAME COMMAND...   one test: it passes if the command, usually a function, succeeds.
#                           The command runs in a subshell with errexit, so any failing line fails it.
#   skip NAME REASON
#   if_emvm check NAME COMMAND...  skips the test where there is no JDK 17, and so no emvm
#   file_needs_emvm                the same for a whole file, which it ends; or else the file goes on with emvm's JDK
#   same EXPECTED ACTUAL
#   contains TEXT PART
#   fails STATUS PART COMMAND...   the command exits so, with PART in what it prints
#   finds_nothing ARGUMENT...      grep matches nothing, and meets no error
#
# errexit does not see a command that fails inside "$(...)", so `check` notes each. It fails the test,
# unless it only gave an error status and `same` or `contains` then found text that was expected.
set -uo pipefail

TOP=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=$TOP/build
AGENT=$BUILD/lib/libem/libemagent.so
EMVM_JAVA_HOME=$(sed -n 's/^EMVM_JAVA_HOME = //p' "$BUILD/obj/Makefile")
JAVA_HOME=$(sed -n 's/^JAVA_HOME = //p' "$BUILD/obj/Makefile")
JDK_VERSION=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$JAVA_HOME/release")
NEWEST_JAVA_HOME=${NEWEST_JAVA_HOME:-$("$TOP/scripts/jdk25")}
# From Debian 13 on, the Eclipse compiler is in two jars.
ECJ_JARS=$(find /usr/share/java -name eclipse-jdt-core.jar -o -name eclipse-jdt-core-compiler-batch.jar | paste -sd :)
PATH=$BUILD/bin:$JAVA_HOME/bin:$PATH
TMP=$(mktemp -d)
export TOP BUILD AGENT EMVM_JAVA_HOME JAVA_HOME JDK_VERSION NEWEST_JAVA_HOME ECJ_JARS TMP LC_ALL=C.UTF-8
unset JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS CLASSPATH
trap 'rm -rf "$TMP"' EXIT
cd "$TMP" || exit

# Status 141 is that of a writer whose reader has seen enough. From 124 on, a command did not end by itself.
note_failure() {
    local verb=failed
    (($1 < 124)) || verb=died
    ((BASH_SUBSHELL == check_depth || $1 == 141)) || echo "$verb with status $1: ${2//$'\n'/ }" >>"$TMP/.failures"
}

# forgive EXPECTED: the commands that gave an error status printed what they should, if that is anything.
forgive() {
    [[ -z $1 || ! -s $TMP/.failures ]] || sed -i '/^failed /d' "$TMP/.failures"
}

check() {
    local name=$1 status
    shift
    : >"$TMP/.failures"
    (
        set -eE
        check_depth=$BASH_SUBSHELL
        trap 'note_failure $? "$BASH_COMMAND"' ERR
        "$@"
    ) >"$TMP/.output" 2>&1
    status=$?
    cat "$TMP/.failures" >>"$TMP/.output"
    if ((status == 0)) && [[ ! -s $TMP/.failures ]]; then
        echo "ok - $name"
    else
        echo "not ok - $name"
        tail -n 40 "$TMP/.output" | sed 's/^/#   /'
    fi
}

skip() {
    echo "skipped - $1: $2"
}

NO_EMVM="emvm needs JDK 17; see docs/emvm.md"

if_emvm() {
    if [[ -n $EMVM_JAVA_HOME ]]; then
        "$@"
    else
        skip "$2" "$NO_EMVM"
    fi
}

file_needs_emvm() {
    if [[ -z $EMVM_JAVA_HOME ]]; then
        skip "every test in tests/${0##*tests/}, counted here as one" "$NO_EMVM"
        exit 0
    fi
    JAVA_HOME=$EMVM_JAVA_HOME JDK_VERSION=17 PATH=$BUILD/bin:$EMVM_JAVA_HOME/bin:$PATH
}

same() {
    [[ -n $1 || ! -s $TMP/.failures ]] || return 1
    [[ $1 == "$2" ]] && forgive "$1" && return
    diff <(echo "$1") <(echo "$2") | head -n 30
    return 1
}

contains() {
    [[ $1 == *"$2"* ]] && forgive "$2" && return
    printf 'expected to find: %s\nin: %s\n' "$2" "${1:0:3000}"
    return 1
}

fails() {
    local expected=$1 part=$2 output status=0
    shift 2
    output=$("$@" 2>&1) || status=$?
    contains "$output" "$part" && same "exit $expected" "exit $status"
}

finds_nothing() {
    local status=0
    grep "$@" || status=$?
    ((status == 1))
}
