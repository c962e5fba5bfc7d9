#!/bin/bash
# Steering: what is held and what goes on, and the JVMs that are left alone.
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Steered
jar cf steered.jar -C classes .

STEER=-agentpath:$AGENT=-Xem:steer
EXPLAIN=$STEER,-XX:em.profile.out=libem.emprof

# reached TIER METHOD: by HotSpot's own log.
reached() {
    grep -qsE " $1 +Steered::$2 " compiles.log
}

# until_c2 METHOD MODE JAVA_OPTION...: runs Steered until C2 has compiled the method, and a while more.
until_c2() {
    rm -f compiles.log libem.emprof
    eventually has_c2_code "$1" | "${JAVA:-java}" -Xlog:jit+compilation=debug:compiles.log "${@:3}" -cp steered.jar Steered "$2" &
    eventually reached 4 "$1"
    wait $!
}

# The log has a compile as it starts. Its end shows when it replaces the earlier code.
has_c2_code() {
    [[ $(sed -En "/ 4 +Steered::$1 /,\$p" compiles.log 2>/dev/null) =~ Steered::$1\ .*made\ not ]] && sleep 0.5
}

holds_and_promotes() {
    until_c2 hot calls "$EXPLAIN,-XX:em.leastPrice=100,-XX:em.compileAllowance=0"
    reached 2 lukewarm
    finds_nothing -E ' [34] +Steered::lukewarm' compiles.log
    contains "$(emprof why libem.emprof Steered.lukewarm | one_line)" 'C2 would cost about'
    contains "$(emprof why libem.emprof Steered.lukewarm | one_line)" 'state held'
    contains "$(emprof why libem.emprof Steered.hot | one_line)" 'queued for C2'
    contains "$(emprof why libem.emprof Steered.hot | one_line)" 'step C2'
    contains "$(emprof top --format csv -n 2 libem.emprof)" Steered.
    finds_nothing ',complete' <(emprof top --format csv -n 0 libem.emprof)
    contains "$(emprof events libem.emprof | one_line)" 'promoted. Of '
    emprof export --format html -o page.html libem.emprof
    grep -qE '"steering":"[0-9,]+ methods held' page.html
    (($(figure hotspot.c2_ns) > 0 && $(figure learned.C2.compile_ns) > 0))
}
on_each_jdk "a lukewarm method is held, and the EM takes a hot one to C2" holds_and_promotes

unsteered() {
    until_c2 lukewarm calls
    reached 3 lukewarm
}
check "without the agent, that lukewarm method does go to C2" unsteered

promotes_loop() {
    until_c2 loop loop "$EXPLAIN"
    grep -qE '% .* 4 +Steered::loop' compiles.log
    contains "$(emprof why libem.emprof Steered.loop | one_line)" 'queued for C2'
}
on_each_jdk "a loop that never ends goes to C2 when the EM says so" promotes_loop

profiles_callees() {
    until_c2 dispatch dispatch "$STEER"
    local before
    before=$(sed -E '/ 4 +Steered::dispatch /q' compiles.log)
    grep -qE ' 3 +Steered.Twice::applyAsLong' <<<"$before"
}
on_each_jdk "a callee behind a virtual call, with only virtual calls itself, is profiled first" profiles_callees

survives_stall() {
    cc -shared -fPIC -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" -o libsuspend.so "$TOP/tests/openjdk/suspend.c"
    until_c2 hot stalled "$STEER" -Djava.library.path=. 2>errors
    same 'libem: the steering thread has stalled, so it writes no profile' "$(<errors)"
    until_c2 loop loop "$STEER,-XX:C2.compileTime=1440min"
}
check "hot code reaches C2 though the agent's thread stalls or never asks, and the JVM ends" survives_stall

prices_cores() {
    until_c2 hot busy "$EXPLAIN" -XX:ActiveProcessorCount=1
    contains "$(emprof why libem.emprof Steered.hot | one_line)" 'C2 would cost about'
    finds_nothing 'spare core' <(emprof why libem.emprof Steered.hot | one_line)
}
check "a JVM that is limited to one processor has no spare core" prices_cores

is_silent() {
    mkdir -p empty
    cd empty
    same "$("$JAVA" -version 2>&1)" "$("$JAVA" "$STEER" -Xcheck:jni -version 2>&1)"
    "$JAVA" "$STEER" -Xcheck:jni -cp ../steered.jar Steered calls </dev/null >../output 2>&1
    same 'nothing' "nothing$(<../output)$(ls -A)"
}
on_each_jdk "it prints nothing and leaves no file" is_silent

tier_flags() {
    "${JAVA:-java}" "$@" -XX:+PrintFlagsFinal -version 2>errors | grep -E ' (Tier|ProfileMaturity)'
}

leaves_chosen_tiers() {
    local flag name
    [[ $(tier_flags "$STEER") != "$(tier_flags)" ]]
    for flag in -XX:{TieredStopAtLevel=1,-TieredCompilation,Tier4InvocationThreshold=99,CompileThresholdScaling=2} \
        -XX:CompilationMode=high-only -Xint=UseCompiler -Xbatch=BackgroundCompilation; do
        name=${flag#*[:=]} name=${name#-}
        [[ $flag == -XX:* ]] || flag=${flag%=*}
        same "$(tier_flags "$flag")" "$(tier_flags "$flag" "$STEER")"
        same "libem: not steering: this JVM's setting of -XX:${name%=*} rules it out" "$(grep libem errors)"
    done
    rm -f libem.emprof
    "$JAVA" "$EXPLAIN" -Xint -cp steered.jar Steered calls </dev/null
    contains "$(emprof top libem.emprof)" "A JVM's time is missing"
}
on_each_jdk "with flags that choose tiers, it changes nothing and says why" leaves_chosen_tiers

leaves_unknown_jvm() {
    local JAVA=other/bin/java
    mkdir -p other/{bin,lib/server}
    cp "$JAVA_HOME/bin/java" other/bin
    ln -s "$JAVA_HOME"/lib/{*.so,modules,jvm.cfg} other/lib
    LC_ALL=C sed 's/_tenure_traps/_tenure_trapz/g' "$JAVA_HOME/lib/server/libjvm.so" >other/lib/server/libjvm.so
    same "$(tier_flags)" "$(tier_flags "$STEER")"
    same "libem: not steering: this JVM's tables do not have MethodData::_tenure_traps as expected" \
        "$(grep libem errors)"
}
check "on a JVM with other tables, it changes nothing and says why" leaves_unknown_jvm

refuses_bad_configuration() {
    fails 1 'needs em.sample.period' java "$STEER,-XX:em.sample.period=0" -version
}
check "a configuration that cannot steer stops the JVM" refuses_bad_configuration

warns_of_bad_chain() {
    sed 's/profiling\([,.]\)/second\1/' "$TOP/config/steer.emconf" >renamed.emconf
    until_c2 dispatch dispatch "-agentpath:$AGENT=-Xem:renamed.emconf" 2>errors
    same "libem: C2 will inline badly, since a chain has no step called 'profiling'" "$(<errors)"
    until_c2 hot calls "$STEER,-XX:profiling.file=hotspot_tier4" 2>errors
    same 'libem: to steer, a chain needs hotspot_tier2, 3 and 4, in that order' "$(<errors)"
}
check "a chain with other steps gets one line, and hot code still reaches C2" warns_of_bad_chain

uses_archive() {
    "$JAVA" "$1" -cp steered.jar Steered calls </dev/null
    until_c2 hot calls "$STEER" "${@:2}" -Xlog:class+load:classes.log
    grep -q 'Steered source: shared objects file' classes.log
}
on_each_jdk "it steers a program that starts from a class-data archive" \
    uses_archive -XX:ArchiveClassesAtExit=app.jsa -XX:SharedArchiveFile=app.jsa -Xshare:on
on_jdk_25 "it steers a program that starts from an AOT cache" \
    uses_archive -XX:AOTCacheOutput=app.aot -XX:AOTCache=app.aot -XX:AOTMode=on
