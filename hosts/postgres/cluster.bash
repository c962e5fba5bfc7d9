# shellcheck shell=bash
# PostgreSQL servers of our own, for scripts/run, the tests and the benchmark. They live in a temporary
# folder, listen only on a Unix socket there, and under root run as `nobody`.
#
#   cluster_create            makes the folder $CLUSTER, with a server named emtier that is not started
#   cluster_copy FROM TO      makes another server, from one that is stopped
#   cluster_start NAME [OPTION]...   a server whose name starts with "stock" has the stock provider
#   cluster_start NAME -c "$(preloading)"   one that can have the view, which cluster_add_view NAME makes
#   cluster_stop NAME
#   cluster_remove            stops them all, and removes the folder: call it on exit
#   sql NAME [ARGUMENT]...    psql, with bare output

CLUSTER_BUILD=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/build
PG_CONFIG=$(sed -n 's/^PG_CONFIG = //p' "$CLUSTER_BUILD/obj/Makefile")
if [[ ! -f $CLUSTER_BUILD/lib/libem/emtier.so ]]; then
    echo "The provider is not built: it needs PostgreSQL 15 to 18, and its server headers." >&2
    exit 1
fi
PATH=$("$PG_CONFIG" --bindir):$PATH
# The caller's PGHOST, PGDATA and the like would lead to another server.
for variable in "${!PG@}"; do [[ $variable == PG_CONFIG ]] || unset "$variable"; done
export PGUSER=postgres PGDATABASE=postgres PGPORT=5432

as_server() (
    cd "$CLUSTER" || exit
    local user=()
    ((EUID != 0)) || user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    LD_LIBRARY_PATH=$CLUSTER "${user[@]}" "$@"
)

# The folder is in /tmp because a socket's path must be short. The libraries are copied, because
# `nobody` may not be able to read the build.
cluster_create() {
    CLUSTER=$(mktemp -d /tmp/emtier.XXXXXX) &&
        cp "$CLUSTER_BUILD"/lib/{libem.so.1,libem/emtier.so} "$CLUSTER" || return
    ((EUID != 0)) || chown -R nobody "$CLUSTER"
    as_server initdb -D emtier -U postgres --auth=trust --no-sync --locale=C -E UTF8 >/dev/null
}

cluster_copy() {
    as_server cp -r "$1" "$2"
}

# jit_provider is a path from the server's library folder, so ".." reaches ours with nothing installed.
cluster_start() {
    local name=$1 up provider=()
    shift
    up=$("$PG_CONFIG" --pkglibdir | sed 's|/[^/]*|../|g')
    [[ $name == stock* ]] || provider=(-c "jit_provider=$up${CLUSTER#/}/emtier" -c jit_above_cost=0)
    as_server pg_ctl start -s -D "$name" -l "$name.log" \
        -o "-c listen_addresses= -k $CLUSTER/$name -c fsync=off ${provider[*]} $*" && return
    cat "$CLUSTER/$name.log" >&2
    return 1
}

cluster_stop() {
    as_server pg_ctl stop -s -D "$1" -m "${2:-fast}"
}

cluster_remove() {
    local file
    [[ -d ${CLUSTER:-} ]] || return 0
    for file in "$CLUSTER"/*/postmaster.pid; do
        [[ ! -f $file ]] || cluster_stop "${file%/*}" immediate || true
    done
    rm -rf "$CLUSTER"
}

preloading() {
    echo "shared_preload_libraries=$CLUSTER/emtier.so"
}

# What CREATE EXTENSION does, with nothing installed.
cluster_add_view() {
    sed "/^\\\\echo/d; s|MODULE_PATHNAME|$CLUSTER/emtier|" "$CLUSTER_BUILD/../hosts/postgres/emtier--1.sql" | sql "$1"
}

sql() {
    psql -h "$CLUSTER/$1" -XAtq -v ON_ERROR_STOP=1 "${@:2}"
}
