# shellcheck shell=bash disable=SC2034
# For the provider's tests, after tests/lib.sh. Starts a server that ends with the test, and
# preloads the provider if PRELOAD is set.
# shellcheck source=hosts/postgres/cluster.bash
source "$TOP/hosts/postgres/cluster.bash"
trap 'cluster_remove; rm -rf "$TMP"' EXIT
cluster_create && cluster_start emtier -c autovacuum=off ${PRELOAD:+-c "$(preloading)"} || exit
install -m 644 "$TOP/tests/postgres/early.emconf" "$CLUSTER"
EARLY="set emtier.config = '$CLUSTER/early.emconf';"

# session COMMAND...: one connection, which goes on after errors. Prints rows and messages.
session() {
    printf '%s\n' "$@" | timeout 300 psql -h "$CLUSTER/${SERVER:-emtier}" -XAtq 2>&1
}

# variant NAME LINE...: prints the command that chooses early.emconf with these settings instead.
variant() {
    { printf '%s\n' "${@:2}" && grep -vFf <(printf '%s\n' "${@:2}" | sed 's/=.*/=/') "${BASE:-$CLUSTER/early.emconf}"; } |
        install -m 644 /dev/stdin "$CLUSTER/$1.emconf"
    echo "set emtier.config = '$CLUSTER/$1.emconf';"
}

# The same, for the shipped configuration.
shipped() {
    BASE=$TOP/config/postgres.emconf variant "$@"
}

# profile_into NAME: makes a folder in $CLUSTER, and prints the command that sends profiles there.
profile_into() {
    as_server mkdir "$1"
    echo "set emtier.profile_directory = '$CLUSTER/$1';"
}

# A backend ends a moment after its client.
await_backends() {
    local others="select count(*) from pg_stat_activity where datname is not null and pid <> pg_backend_pid()"
    for _ in {1..300}; do
        [[ $(sql emtier -c "set jit = off" -c "$others") != 0 ]] || return 0
        sleep 0.1
    done
    return 1
}

# await_count PROFILE COUNT [NAME]: a backend saves a moment after it has left pg_stat_activity.
await_count() {
    for _ in {1..100}; do
        ! emprof top "$1" 2>&1 | grep -E " $2 +complete +${3:-SeqScan 1 on numbers, filter}" || return 0
        sleep 0.1
    done
    emprof top "$1"
    return 1
}

server_is_sound() {
    cluster_stop emtier
    finds_nothing -E 'PANIC|terminated by signal|leak|still referenced' "$CLUSTER/emtier.log"
}
