#!/bin/bash
# Where a profile came from, and what the gate and subtract make of that.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/work.bash
source "$TOP/tests/emprof/work.bash"

# ending COMMAND...
ending() {
    rm -f libem.emprof
    "$@" >/dev/null 2>&1 || true
    emprof origin libem.emprof | sed -E 's/.* (ended|exited with [0-9]+|never started).*/\1/'
}

endings() {
    same ended "$(ending "$@" Work)"
    same "exited with 7" "$(ending "$@" Work 7)"
    same "exited with 1" "$(ending "$@" Work throw)"
    same "never started" "$(ending "$@" Wrok)"
    serve "$@" Work
    end_server TERM
    contains "$(emprof origin libem.emprof)" "process $PID (Work) on "
    contains "$(emprof origin libem.emprof)" "exited with 143 after"
}
apart_on_each_jdk "a recorded profile says how its program ended" endings emprof record -- java
apart "so does a steered one" endings emprof run -o libem.emprof -- java
if_emvm apart "so does emvm's" endings emvm -XX:em.profile.out=libem.emprof

# no_secrets LAUNCHER PROFILE VM
no_secrets() {
    jar -cfe "my app.jar" Work -C "$CLASSPATH" .
    local before
    before=$(date +%s)
    TOKEN=hunter2 emprof record -- "$1" -XX:+IgnoreUnrecognizedVMOptions -XX:em.profile.out=vm.emprof \
        -Dtoken=hunter2 -jar "my app.jar" 0 hunter2
    finds_nothing hunter2 ./*.emprof
    contains "$(emprof origin "$2")" "(my app.jar) on $3."
    (($(date -d "$(emprof origin "$2" | head -c 23)" +%s) >= before))
    fails 1 "earlier release" emprof origin "$TOP/tests/library/version-1.emprof"
}
apart "it names the jar, the VM and the date, and no argument or variable" \
    no_secrets java libem.emprof "OpenJDK 64-Bit Server VM $JDK_VERSION"
if_emvm apart "so it does in emvm" no_secrets emvm vm.emprof "emvm 1"

two_processes() {
    emprof record -o one.emprof -- java Work
    emprof record -o two.emprof -- java Work <<<3
    fails 1 "only the earlier profile is of process" emprof subtract -o out two.emprof one.emprof
}
apart "subtract refuses the profiles of two processes" two_processes

gate() {
    emprof diff --max-growth 5 base.emprof change.emprof
}

failed_change() {
    emprof record --jdk -o base.emprof -- java Work <<<100000
    emprof record --jdk -o change.emprof -- java Wrok || true
    fails 1 "(Wrok) never started" gate
    emprof record --jdk -o change.emprof -- sh -c 'java Wrok; java Work'
    fails 1 "(Wrok) never started" gate
    emprof record --jdk -o change.emprof -- java Work throw || true
    fails 1 "(Work) exited with 1, unlike in base.emprof" gate
    emprof diff --max-growth 0 change.emprof change.emprof
    emprof diff --max-growth 1000000 change.emprof base.emprof
}
apart "the gate refuses a change whose program never started, or failed" failed_change

missing_program() {
    jar -cfe app-1.9.jar Work -C "$CLASSPATH" .
    emprof record -o base.emprof -- sh -c 'java Work; java -jar app-1.9.jar; java -jar app-1.9.jar'
    emprof record -o change.emprof -- sh -c 'java -jar app-1.10.jar; java Work'
    fails 1 "none like its process" gate
    emprof diff --max-growth 5 --allow-skipped base.emprof change.emprof
    mv app-1.9.jar app-1.10.jar
    emprof record -o change.emprof -- sh -c 'java -jar app-1.10.jar; java Work'
    gate
    fails 0 "is added again" emprof merge -o twice.emprof base.emprof change.emprof base.emprof
}
apart "the gate misses no program whose JVM failed before the agent loaded" missing_program

other_jdk() {
    emprof record --jdk -o base.emprof -- java Work
    on_newest emprof record --jdk -o change.emprof -- java Work
    fails 1 "only base.emprof ran on OpenJDK 64-Bit Server VM $JDK_VERSION" gate
    emprof record -o base.emprof -- java Work
    on_newest emprof record -o change.emprof -- java Work
    gate
}
if [[ -n $NEWEST_JAVA_HOME ]]; then
    apart "the gate compares the JDK's own work only on one JDK" other_jdk
else
    skip "the gate compares the JDK's own work only on one JDK" "there is no JDK 25"
fi

archiving() {
    jar -cf work.jar -C "$CLASSPATH" .
    emprof record -- sh -c 'java -XX:ArchiveClassesAtExit=work.jsa -cp work.jar Work && java Work'
    [[ -s work.jsa ]]
    fails 1 "wrote a class-data archive" emprof diff --max-growth 5 libem.emprof libem.emprof
}
apart_on_each_jdk "a JVM that writes an archive runs, and the profile says that it is missing" archiving

sanitized() {
    echo 'int main(void) { return 7; }' >plain.c
    { echo 'const char *__asan_default_options(void) { return ""; }' && cat plain.c; } >own.c
    gcc -fsanitize=address -o plain plain.c && gcc -fsanitize=address -o own own.c
    export ASAN_OPTIONS=detect_leaks=0
    fails 7 "" emprof record -- ./own
    fails 7 "" emprof run -- env ASAN_OPTIONS=detect_leaks=0 ./plain
}
apart "a program that is built with AddressSanitizer runs under record and run" sanitized

javac -J-XX:TieredStopAtLevel=1 --release 17 -d "$TMP/deployed" "$TOP/tests/emprof/java/Redeploy.java"
REDEPLOY=(-cp "$TMP/deployed" Redeploy "$TMP/deployed")

# row METHOD: its calls and counts.
row() {
    emprof top --format json -n 0 libem.emprof | jq -r --arg name "$1" '.methods[] | select(.method | contains($name)) | "\(.calls) \(.counts)"'
}

redeployed() {
    "$@" "${REDEPLOY[@]}"
    emprof stats libem.emprof | grep '^loaders_unloaded=[1-9]'
    same "20 complete" "$(row App.serve)"
}
apart "a bare agent keeps the counts of a class that is loaded anew" redeployed java "-agentpath:$AGENT"
if_emvm apart "so does emvm" redeployed emvm -XX:em.profile.out=libem.emprof

inexact() {
    emvm -XX:em.profile.out=libem.emprof "${REDEPLOY[@]}"
    [[ $(row Redeploy.size) =~ ^(1000 complete|[0-9]+ (stopped|sampled))$ ]]
    same null "$(emprof top --format json -n 0 libem.emprof | jq '.methods[] | select(.method | contains("App.serve")).opcodes')"
    emvm -XX:em.profile.out=libem.emprof "${REDEPLOY[@]}" thread
    same "11 sampled" "$(row Redeploy.deploy)"
}
if_emvm apart "emvm calls no count complete that inlining or threads may have cut, and no unknown one 0" inexact
