#!/bin/bash
# The agent's options, and the example.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Counted Forker

RUN=(-cp classes Counted)

defaults() {
    java "-agentpath:$AGENT" "${RUN[@]}"
    contains "$(emprof why libem.emprof Counted.sum)" "below the threshold"
}
check "with no options it is adaptive, and writes libem.emprof" defaults

odd_paths() {
    local folder="été, à Zürich"
    mkdir "$folder"
    cp -r classes "$TOP/config/exact.emconf" "$folder"
    local doubled=${folder//,/,,}
    profiled "-Xem:$doubled/exact.emconf,-XX:em.profile.out=$doubled/ü 1,," -cp "$folder/classes" Counted
    [[ ! -e libem.emprof ]]
    mv "$folder/ü 1," libem.emprof
    same "Counted.sum()I,3,297" "$(counts sum)"
    emprof record "-Xem:$folder/exact.emconf" -o "$folder/b,,é" -- java -cp "$folder/classes" Counted
    same "$(figure profiles_created)" "$(figure profiles_created "$folder/b,,é")"
}
check "paths may hold spaces, commas and accents" odd_paths

path_in_file() {
    { cat "$TOP/config/exact.emconf" && echo em.profile.out=named.emprof; } >named.emconf
    profiled -Xem:named.emconf "${RUN[@]}"
    [[ ! -e libem.emprof ]]
    same 11 "$(figure profiles_created named.emprof)"
    profiled -XX:em.profile.out= "${RUN[@]}"
    [[ ! -e libem.emprof ]]
}
check "the configuration may name the profile, and an empty name writes none" path_in_file

preloaded() {
    profiled -XX:edges.entryThreshold=1,-XX:em.profile.out=first.emprof "${RUN[@]}"
    profiled -XX:em.profile.in=first.emprof "${RUN[@]}"
    same 11 "$(figure profiles_preloaded)"
}
check "a saved profile's checksums match in the next run" preloaded

inherited() {
    local option=-agentpath:$AGENT=-Xem:exact
    for _ in 1 2; do
        JAVA_TOOL_OPTIONS=$option java -cp classes Forker java "${RUN[@]}"
        same "Counted.sum()I,6,594" "$(counts sum)"
        contains "$(counts Forker.main)" ")V,1,"
    done
    JAVA_TOOL_OPTIONS=$option,-XX:em.profile.add=true java "${RUN[@]}"
    same "Counted.sum()I,9,891" "$(counts sum)"
}
check "from JAVA_TOOL_OPTIONS, a JVM and its forks share a profile, which the next run replaces" inherited

twice() {
    contains "$(profiled -Xem:exact "-agentpath:$AGENT=-Xem:periodic" "${RUN[@]}" 2>&1)" "given twice"
    same "Counted.sum()I,3,297" "$(counts sum)"
}
check "a second copy of the agent is ignored" twice

# A JVM that gives its version, and nothing else.
old_jvm() {
    cc -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o old_jvm "$TOP/tests/openjdk/old_jvm.c"
    rm libem.emprof
    fails 0 "older than OpenJDK 17" ./old_jvm "$AGENT" 16
    contains "$(emprof top libem.emprof)" "could not take probes"
    fails 0 "cannot retransform" ./old_jvm "$AGENT" 17
}
check "a JVM of JDK 16 runs unprofiled, and the profile says so" old_jvm

check "an unknown option is named" fails 1 "but was given: exact" profiled exact "${RUN[@]}"
check "an unknown configuration is named" fails 1 "exakt" profiled -Xem:exakt "${RUN[@]}"
check "a bad value is named" fails 1 "edges.entryThreshold cannot be 'many'" \
    profiled -XX:edges.entryThreshold=many "${RUN[@]}"
check "a step that the agent lacks is named" fails 0 "step probed is left out" \
    profiled -XX:probed.file=interpreter "${RUN[@]}"
check "a profile that could not be written is refused before the program runs" \
    fails 1 "nowhere/a.emprof" profiled -XX:em.profile.out=nowhere/a.emprof "${RUN[@]}"

example() {
    javac -J-XX:TieredStopAtLevel=1 -d demo "$TOP/examples/java/Demo.java"
    contains "$(profiled "" -cp demo Demo)" "primes below 20,000,000: 1270607"
    same 3 "$(figure loaders_unloaded)"
    contains "$(emprof why libem.emprof fibonacci)" "so its probes were removed"
    contains "$(emprof events libem.emprof)" "probes off"
    emprof events -n 0 libem.emprof | finds_nothing compiled
    contains "$(emprof top --format csv libem.emprof)" recompiled,stopped
    contains "$(emprof top --format csv libem.emprof)" "Plugin.<init>()V,3,9,"
}
check "the example gets hot and unloads its plug-ins" example
