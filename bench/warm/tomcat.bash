# shellcheck shell=bash
# Starts, loads and stops the server of bench/warm.sh. It needs `top` and `work` from bench/vm.bash.
: "${top:?}" "${work:?}"
tomcat_path=$work/server$(printf ':/usr/share/java/%s.jar' tomcat10-embed-core jakarta-annotation-api \
    jackson-{core,databind,annotations})

prepare_tomcat() {
    "$top/scripts/packages" hotspot
    javac -cp "$tomcat_path" -d "$work/server" "$top"/bench/warm/*.java
}

# start_tomcat VM...: the server ends when its input does, so it cannot outlive this script.
start_tomcat() {
    local word
    coproc SERVER { exec "$@" -cp "$tomcat_path" warm.Server "$work/tomcat"; }
    server=$!
    while read -r word port; do
        [[ $word != port ]] || return 0
    done <&"${SERVER[0]}"
    echo "Tomcat did not start on $*" >&2
    return 1
}

# load_tomcat SECONDS: leaves "result REQUESTS_A_SECOND P99_MILLISECONDS" in $work/load.
load_tomcat() {
    wrk --threads 1 --connections 8 --timeout 10s --duration "$1s" --script "$top/bench/warm/load.lua" \
        "http://127.0.0.1:$port" >"$work/load" && grep -q '^result ' "$work/load" && return
    echo "Requests to Tomcat failed:" >&2
    cat "$work/load" >&2
    return 1
}

stop_tomcat() {
    local input=${SERVER[1]}
    exec {input}>&-
    wait "$server"
}
