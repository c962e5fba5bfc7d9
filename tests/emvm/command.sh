#!/bin/bash
# emvm's command line.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm

javac -d "class es" "$TOP/tests/emvm/java/Echo.java" || exit
mkdir lib empty
jar --create --file "lib/the echo.jar" -C "class es" .
printf 'Main-Class: Echo\r\nClass-Path: absent.jar lib/the%%20e\r\n cho.jar\r\n' >manifest
jar --create --file app.jar --manifest manifest -C empty .

prints() {
    local expected=$1
    shift
    same "$expected 499500" "$("$@" 2>&1)"
}

check "arguments and properties" prints "[-cp, é😀, ] a=b c" \
    emvm -Dkey=first "-Dkey=a=b c" -cp "absent:class es" Echo -cp "é😀" ""
check "CLASSPATH" prints "[] null" env "CLASSPATH=lib/the echo.jar" emvm Echo
check "a folder of jars" prints "[] null" emvm -classpath "lib/*" Echo
check "a jar, with its manifest's class path" prints "[x] null" emvm -jar "$TMP/app.jar" x

check "--help" fails 0 "Usage: emvm" emvm --help
check "--version" fails 0 "emvm 1." emvm --version
check "no program" fails 2 "name the program to run" emvm -Dkey
check "an unknown option" fails 2 "unknown option -verbos" emvm -verbos Echo
check "-cp with no path" fails 2 "a path must follow -cp" emvm -cp
for size in "" 1 lots 12mb -5m 99999999999999g; do
    check "-Xmx$size" fails 2 "such as -Xmx512m" emvm "-Xmx$size" Echo
done
check "-XX:MaxHeapSize" fails 2 "such as -Xmx512m" emvm -XX:MaxHeapSize=lots Echo
for percentage in "" half 101 -1 nan; do
    check "-XX:MaxRAMPercentage=$percentage" fails 2 "from 0 to 100" emvm "-XX:MaxRAMPercentage=$percentage" Echo
done
check "-XX:ActiveProcessorCount" fails 2 "must be a count" emvm -XX:ActiveProcessorCount=two Echo

for option in -verbose -verbose:gc -Xlog:gc*:file=gc.log -Xcheck:jni -XX:+DisableExplicitGC -XX:MaxMetaspaceSize=9m \
    "-XX:OnOutOfMemoryError=kill.sh %p" -Xverify:all -XX:+Misspelt; do
    check "$option gets one warning" prints "emvm: warning: this option has no effect: $option"$'\n[] null' \
        env "JAVA_TOOL_OPTIONS='$option'" emvm "$option" -jar app.jar
done
check "HotSpot's tuning gets none" prints "[] null" emvm -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xlog:disable \
    -XX:-UsePerfData -XX:NewRatio=3 -XX:ReservedCodeCacheSize=64m -XX:chains=main -XX:-emvm.perfMap -jar app.jar
check "an unknown configuration" fails 1 "absent" emvm -Xem:absent Echo
check "a bad override" fails 1 "em.compilerThreads" emvm -XX:em.compilerThreads=many Echo
check "a missing class" fails 1 "Could not find or load main class a.Echo" emvm a.Echo
check "a class with no main" fails 1 "Main method not found in class java.lang.Object" emvm java.lang.Object
check "a missing jar" fails 1 "Unable to access jarfile absent.jar" emvm -jar absent.jar
check "a jar that is none" fails 1 "Invalid or corrupt jarfile manifest" emvm -jar manifest
check "a jar with no main class" fails 1 "no main manifest attribute" emvm -jar "lib/the echo.jar"
check "a profile that cannot be written" fails 1 "absent/out.emprof" \
    emvm -XX:em.profile.out=absent/out.emprof -jar app.jar

ends_in_order_on_a_signal() {
    local status=0
    javac -d waiting "$TOP/tests/emvm/java/Waiting.java"
    mkfifo output
    emvm -XX:em.profile.out=ended.emprof -cp waiting Waiting >output &
    {
        read -r
        kill -TERM $!
        same "hook" "$(cat)"
    } <output
    wait $! || status=$?
    same 143 "$status"
    emprof stats ended.emprof
}
check "SIGTERM runs the shutdown hooks and saves the profile" ends_in_order_on_a_signal

goes_on_after_a_dump() {
    local line dump
    javac -d stuck "$TOP/tests/emvm/java/Stuck.java"
    # A JVM starts its children with the signal blocked.
    coproc exec env --block-signal=QUIT emvm -XX:em.profile.out=dumped.emprof -cp stuck Stuck
    local pid=$COPROC_PID
    exec 3<&"${COPROC[0]}" 4>&"${COPROC[1]}"
    read -r -u 3
    for _ in 1 2; do
        kill -QUIT "$pid"
        dump=
        while IFS= read -r -t 60 -u 3 line && dump+=$line$'\n' && [[ $line != *Stuck.enter* ]]; do :; done
        contains "$dump" $'"main"\n   java.lang.Thread.State: RUNNABLE\n\tat java.io.FileInputStream.readBytes(Native Method)'
        contains "$dump" $'"two?lines" daemon\n   java.lang.Thread.State: BLOCKED\n\tat Stuck.enter(Stuck.java:4)'
    done
    echo >&4
    contains "$(cat <&3)" "went on"
    wait "$pid"
    emprof stats dumped.emprof
}
check "SIGQUIT prints the stacks, even while System.out is locked, and the program goes on" goes_on_after_a_dump

# Left to itself, the collector would run some 200 times.
short_references_force_few_collections() {
    local collections
    javac -d references "$TOP/tests/emvm/java/ShortReferences.java"
    GC_PRINT_STATS=1 emvm -cp references ShortReferences 2>collector.log
    collections=$(grep -c '^Complete collection' collector.log)
    ((collections < 40))
}
check "short-lived references force few collections" short_references_force_few_collections
