#!/bin/bash
# Loaders that the program has dropped go, with their classes and profiles.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm

javac -d classes "$TOP"/tests/emvm/{programs/Loaders,java/Unloading,java/Generated}.java || exit

# Runs this many loaders, and prints the most memory that it took, in KB. The heap's
# room and the log of events would grow for a while, so both are small.
peak() {
    command time -f %M -o peak.txt emvm -Xem:counting -Xmx16m -XX:em.events=256 \
        -XX:em.profile.keepUnloaded=0 -XX:em.profile.out=run.emprof -cp classes programs.Unloading "$1" >output.txt
    same $(($1 * 21)) "$(<output.txt)" >&2 && cat peak.txt
}

figure() {
    emprof stats run.emprof | sed -n "s/^$1=//p"
}

memory_stays_flat() {
    local few many
    few=$(peak 2000)
    many=$(peak 10000)
    echo "2,000 loaders: $few KB; 10,000 loaders: $many KB"
    ((many < few + 2500))
}
check "10,000 loaders come and go with flat memory" memory_stays_flat

# The collector is conservative, so a few may stay.
profiles_are_purged() {
    emprof stats run.emprof
    (($(figure loaders_unloaded) > 9950))
    (($(figure profiles_purged) > 3 * 9950))
    (($(figure profiles_live) < 2000))
}
check "their profiles are purged" profiles_are_purged

# generated LOADERS CALLS [OPTION]...
generated() {
    same "$(java -cp classes programs.Generated "$1" "$2")" \
        "$(emvm "${@:3}" -XX:em.profile.out=run.emprof -cp classes programs.Generated "$1" "$2")"
}

generated_classes_are_tiered() {
    generated 1 5000 -Xem:client -XX:warmth.mode=SYNC
    emprof events -n 0 run.emprof | grep compiled >events.txt
    for name in GeneratedMethodAccessor1.invoke 'Proxy0.applyAsInt' "LambdaForm\$"; do
        grep -F "$name" events.txt
    done
}
check "the classes of reflection, proxies and method handles are compiled" generated_classes_are_tiered

# Each loader brings at least six profiles: its class's, its proxy's and its accessor's.
generated_classes_are_purged() {
    local before
    generated 100 200 -Xem:counting
    before=$(figure profiles_live)
    generated 600 200 -Xem:counting
    emprof stats run.emprof
    (($(figure profiles_purged) > 6 * 550 && $(figure profiles_live) < before + 250))
}
check "and they are purged with their loaders" generated_classes_are_purged
