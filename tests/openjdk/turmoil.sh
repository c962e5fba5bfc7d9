#!/bin/bash
# Steering while classes unload and are redefined, with the flight recorder and JaCoCo alongside.
# In the environment, SEED changes the run, LENGTH=300s makes each of the four last that long, and
# JAVA names the one JDK to try.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Turmoil
printf 'Premain-Class: Turmoil\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n' >manifest
jar cfm turmoil.jar manifest -C classes .

jar xf /usr/share/java/org.jacoco.agent.jar jacocoagent.jar

# JaCoCo adds members to a class, which a redefinition could not take away.
COMPANY=("-XX:StartFlightRecording=settings=profile,maxsize=20m" -Xlog:jfr+startup=off
    -javaagent:jacocoagent.jar=includes=Turmoil)

# endures COLLECTOR JAVA_OPTION...
endures() {
    local output
    rm -f jacoco.exec
    output=$(profiled -Xem:steer,-XX:em.profile.out=libem.emprof "-XX:+Use$1GC" -javaagent:turmoil.jar \
        "${@:2}" -cp turmoil.jar Turmoil "${SEED:-1}" "${LENGTH:-60}" 2>&1) || output+=" (status $?)"
    echo "# $1: $output; $(emprof events libem.emprof | sed '/^$/q' | one_line)" >>figures
    same ' 0 classes kept alive' "${output#*rounds,}"
    (($(figure profiles_purged) > 0 && $(figure promoted) > 0))
    # What is left is the JDK's and Turmoil's own, however many classes came and went.
    (($(figure loaders_live) < 1500))
    [[ $* != *jacoco* || -s jacoco.exec ]]
}

try() {
    if [[ -n ${JAVA:-} ]]; then check "$@"; else on_each_jdk "$@"; fi
}

try "turmoil under Serial, with -Xcheck:jni" endures Serial -Xcheck:jni
try "turmoil under Parallel, with a small code cache" endures Parallel -XX:ReservedCodeCacheSize=16m
try "turmoil under G1's concurrent cycles, with company" endures G1 -XX:+ExplicitGCInvokesConcurrent "${COMPANY[@]}"
try "turmoil under ZGC, with company" endures Z "${COMPANY[@]}"
cat figures
