#!/bin/bash
# A running JVM: promotion, flushing, windows and purging, seen through jcmd's snapshots.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Puppet 2>/dev/null

PUPPET=(--add-opens java.base/java.lang=ALL-UNNAMED -cp classes Puppet)

dropped() {
    ask drop
    dump_shows loaders_unloaded "$1"
}

# Only the plug-ins get hot, so that the other methods' memory stays as it is.
many_loaders() {
    { echo "main.filter=+Puppet\$Plugin" && echo main.filter=- && cat "$TOP/config/adaptive.emconf"; } >plugins.emconf
    start -Xem:plugins.emconf,-XX:edges.backedgeThreshold=100 "${PUPPET[@]}"
    ask "load 1"
    eventually dump_shows recompiled 1
    eventually dropped 1
    local profiles bytes
    profiles=$(figure profiles_live) bytes=$(figure bytes_live)

    ask "load 10000"
    eventually dump_shows recompiled 10001
    same $((profiles + 20000)) "$(figure profiles_live)"
    (($(figure bytes_live) > bytes))
    eventually dropped 10001
    same "$profiles $bytes" "$(figure profiles_live) $(figure bytes_live)"
    same "10001 20002" "$(figure promoted) $(figure profiles_purged)"
}
on_each_jdk "10,000 loaders, each with a hot method, leave no profile or byte behind" many_loaders

reuse() {
    start -Xem:exact "${PUPPET[@]}"
    local round ids
    for round in 1 2 3; do
        ask "load 200"
        eventually dropped $((200 * round))
        ask ids
        same "${ids:=$REPLY}" "$REPLY"
    done
    ((ids > 600))
    same "Puppet\$Plugin.applyAsInt(I)I,600,$((600 * 909))" "$(counts applyAsInt)"
}
check "the ids of purged loaders are used again, and exact keeps their counts by name" reuse

probes_are_silent() {
    ask hits
    ((REPLY == 0))
}

# The threshold is so high that HotSpot compiles the loop with its probe in.
flushed() {
    start -XX:edges.backedgeThreshold=20000000 -Xlog:redefine+class+load:file=redefined.log::filecount=0 \
        "${PUPPET[@]}" 2>/dev/null
    ask spin
    eventually probes_are_silent
    dump
    contains "$(emprof top --format csv libem.emprof | grep -F 'Puppet.spin(')" recompiled,stopped
    same name=java.lang.EmProbe, "$(grep -o 'name=[^ ]*' redefined.log | sort -u)"
}
on_each_jdk "a running compiled loop loses its probe, and only the probe class is retransformed" flushed

probes_count() {
    ask hits
    ((REPLY > 0))
}

windows() {
    start -Xem:periodic,-XX:edges.window=50ms,-XX:edges.interval=200ms "${PUPPET[@]}" 2>/dev/null
    ask spin
    eventually probes_are_silent
    eventually probes_count
    eventually probes_are_silent
    dump
    local row
    row=$(emprof top --format csv libem.emprof | grep -F 'Puppet.spin(')
    contains "$row" sampled
    ask spins
    (($(cut -d, -f3 <<<"$row") < 5 * REPLY))
}
on_each_jdk "periodic counts in windows, and says so" windows

unseen() {
    start "" "${PUPPET[@]}"
    ask threads
    same 1 "$REPLY"
}
check "the program's thread group does not hold the EM's threads" unseen

# ends STATUS COMMAND...
ends() {
    start -Xem:exact "${PUPPET[@]}" 2>/dev/null
    ask "load 3"
    "${@:2}" || true
    local status=0
    wait "$PID" || status=$?
    same "$1" "$status"
    same "Puppet\$Plugin.applyAsInt(I)I,3,2727" "$(counts applyAsInt)"
}

terminate() {
    kill -TERM "$PID"
}
on_each_jdk "System.exit leaves a whole profile" ends 7 ask exit
on_each_jdk "an uncaught exception leaves a whole profile" ends 1 ask nonsense
on_each_jdk "SIGTERM leaves a whole profile" ends 143 terminate

window() {
    start -Xem:exact,-XX:em.profile.add=true "${PUPPET[@]}"
    ask "load 3"
    dump && cp libem.emprof earlier.emprof
    ask "load 5"
    dump && mv libem.emprof later.emprof
    fails 1 "had not ended" emprof diff --max-growth 1 earlier.emprof later.emprof
    emprof subtract -o libem.emprof later.emprof earlier.emprof
    same "Puppet\$Plugin.applyAsInt(I)I,5,4545" "$(counts applyAsInt)"
    emprof diff --max-growth 0 libem.emprof libem.emprof
}
check "two dumps of a running JVM subtract to the work between them" window
