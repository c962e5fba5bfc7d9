#!/bin/bash
# No file is lost: what record, the agent, emvm and the other commands replace, and what they do not.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/work.bash
source "$TOP/tests/emprof/work.bash"

emprof record -o "$TMP/good.emprof" -- java Work <<<4 >/dev/null || exit
EXACT=-agentpath:$AGENT=-Xem:exact

no_program() {
    cp "$TMP/good.emprof" libem.emprof
    echo 'class Broken { int }' >"$TMP/Broken.java"
    local command
    for command in "java Wrok" "java -version" true "java NoMain" "java -jar none.jar" "java --dry-run Work" \
        "java $TMP/Broken.java" "java -Xmx1k Work" no-such-tool; do
        # shellcheck disable=SC2086
        emprof record -- $command || true
        cmp "$TMP/good.emprof" libem.emprof
    done
    fails 1 "never started, so libem.emprof is left as it was" java "$EXACT" Wrok
    fails 1 "never started, so libem.emprof is left as it was" \
        java "-agentpath:$AGENT=-Xem:steer,-XX:em.profile.out=libem.emprof" Wrok
    cmp "$TMP/good.emprof" libem.emprof
    fails 0 "is not of the latest run" emprof top libem.emprof
    fails 1 "record it again" emprof diff --max-growth 5 "$TMP/good.emprof" libem.emprof
    emprof record -- java Work throw || true
    same "1 libem.emprof" "$(steps) $(files)"
}
apart_on_each_jdk "a command that runs no program leaves the last profile, and the gate knows" no_program

emvm_no_program() {
    cp "$TMP/good.emprof" vm.emprof
    fails 1 "never started" emvm -XX:em.profile.out=vm.emprof Wrok
    cmp "$TMP/good.emprof" vm.emprof
    emvm -XX:em.profile.out=vm.emprof Work
    same "1 vm.emprof" "$(steps vm.emprof) $(files)"
}
if_emvm apart "so does emvm" emvm_no_program

exported() {
    export JAVA_TOOL_OPTIONS=$EXACT
    cp "$TMP/good.emprof" libem.emprof
    jcmd -l && jps && jar --version && javac -d "$TMP/again" "$TOP/tests/emprof/java/Work.java" && java -version
    jshell -J-XX:TieredStopAtLevel=1 "-J-Djava.util.prefs.userRoot=$TMP" - <<<"1 + 1"
    cmp "$TMP/good.emprof" libem.emprof
    same libem.emprof "$(files)"
    serve java Work
    work 5
    jcmd "$PID" JVMTI.data_dump && cp libem.emprof before.emprof
    work 7
    jcmd "$PID" JVMTI.data_dump && emprof subtract -o minute.emprof libem.emprof before.emprof
    same 7 "$(steps minute.emprof)"
    same "" "$(jq -r 'select(.method).method | select(startswith("Work.") | not)' libem.emprof)"
    emprof diff --max-growth 0 minute.emprof minute.emprof
    emprof merge -o before.emprof minute.emprof
    fails 0 "This run's profile is libem.emprof." java Work <<<2
    same "13 3" "$(steps) $(steps libem.emprof.*)"
}
apart_on_each_jdk "with the agent exported, the JDK's tools stay out, and the recipe for a window works" exported

tools_when_meant() {
    emprof record -- sh -c 'jar --version && jcmd -l'
    same "(jdk.jartool/sun.tools.jar.Main)" "$(emprof origin libem.emprof | grep -o '([a-z]*\.[^)]*)')"
    jps "-J$EXACT"
    contains "$(emprof origin libem.emprof)" Jps
}
apart "a tool is counted as part of a recording, or if it is given the agent itself" tools_when_meant

steered_dump() {
    serve emprof run -o run.emprof -- java Work
    work 100000
    jcmd "$PID" JVMTI.data_dump
    contains "$(emprof origin run.emprof)" "had not ended"
}
apart "a steered JVM has saved by the time that jcmd returns" steered_dump

make_files_to_keep() {
    cp "$TOP/tests/emprof/java/Work.java" .
    sed 1s/1/2/ "$TMP/good.emprof" >newer.emprof
    cp "$TMP/good.emprof" kept.emprof && chmod a-w kept.emprof
}

not_ours() {
    make_files_to_keep
    local file before good=$TMP/good.emprof
    before=$(cksum ./*)
    for file in Work.java newer.emprof kept.emprof; do
        fails 1 "$file is " emprof record -o $file -- java Work
        fails 1 "$file is " emprof record -XX:em.profile.add=true -o $file -- java Work
        fails 1 "$file is " java "$EXACT,-XX:em.profile.out=$file" Work
        fails 1 "$file is " emprof merge -o $file "$good"
        fails 1 "$file is " emprof subtract -o $file "$good" "$good"
        fails 1 "$file " emprof export --format dot -o $file "$good"
    done
    same "$before" "$(cksum ./*)"
}
apart "no command replaces a source file, a newer profile or a read-only one" not_ours

emvm_not_ours() {
    make_files_to_keep
    local file before
    before=$(cksum ./*)
    for file in Work.java newer.emprof kept.emprof; do
        fails 1 "$file " emvm -XX:em.report=top -XX:em.report.out=$file Work
    done
    fails 1 "holds something else" emvm -XX:em.compile.csv=Work.java Work
    same "$before" "$(cksum ./*)"
    fails 1 "This run's profile is Work.java." emvm -XX:em.profile.out=Work.java Work
    same "1 $before" "$(steps Work.java.*) $(cksum ./{Work.java,kept.emprof,newer.emprof})"
}
if_emvm apart "nor does emvm" emvm_not_ours

own_output() {
    local format
    for format in html dot lcov callgrind trace inline-csv html; do
        emprof export --format $format -o out "$TMP/good.emprof"
    done
    same out "$(files)"
}
apart "an export replaces an earlier one" own_output

emvm_own_output() {
    local format
    for format in top blocks traces top; do
        emvm -XX:em.report=$format -XX:em.report.out=report -XX:em.compile.csv=csv Work
    done
    same "csv report" "$(files)"
}
if_emvm apart "so does a report of emvm" emvm_own_output

# bad_input RUNS FUNCTION: the function makes that many runs, which read and write the file that it is given.
bad_input() {
    head -c -40 "$TMP/good.emprof" >cut.emprof
    sed 1s/1/2/ "$TMP/good.emprof" >newer.emprof
    echo notes >text
    local file before
    for file in cut.emprof newer.emprof text; do
        before=$(cksum $file)
        "$2" $file
        same "$before $1" "$(cksum $file) $(compgen -G "$file.*" | wc -l)"
    done
}

cold_in_openjdk() {
    fails 0 "This run's profile is $1." java "$EXACT,-XX:em.profile.in=$1,-XX:em.profile.out=$1" Work
    fails 0 "starting cold" emprof record "-XX:em.profile.in=$1" -o "$1" -- java Work
}
apart "an input that cannot be read is not replaced by the run that starts cold" bad_input 2 cold_in_openjdk

cold_in_emvm() {
    fails 0 "starting cold" emvm -Xem:server -XX:em.profile.{in,out}="$1" Work
}
if_emvm apart "nor by such a run of emvm" bad_input 1 cold_in_emvm

# shellcheck disable=SC2129 # each program is to open the log for itself
streams() {
    echo first >log
    java "$EXACT,-XX:em.profile.out=/dev/stdout" Work >>log
    emprof merge -o /dev/stdout "$TMP/good.emprof" >>log
    emprof export --format dot -o /dev/fd/3 "$TMP/good.emprof" 3>>log
    same "first 2 1" "$(head -n 1 log) $(grep -c '^{"end"' log) $(grep -c ^digraph log)"
    { echo before && emprof merge -o /dev/stdout "$TMP/good.emprof" && echo after; } >log
    same "before after 5" "$(sed -n '1p;$p' log | xargs) $(steps <(sed '1d;$d' log))"
    fails 1 "not a regular file" emprof record -o /dev/stdout -- java Work
    same log "$(files)"
}
apart "a profile that goes to standard output is added to a log" streams

modes() {
    umask 022
    cp "$TMP/good.emprof" secret.emprof && chmod 600 secret.emprof
    ln -s secret.emprof link.emprof && ln -s new.emprof dangling.emprof
    emprof record -o link.emprof -- true
    same "600" "$(stat -c %a secret.emprof.unfinished)"
    emprof record -o link.emprof -- java Work
    emprof merge -o dangling.emprof link.emprof
    same "600 644 777 777 1" "$(stat -c %a {secret,new,link,dangling}.emprof | xargs) $(steps new.emprof)"
}
apart "saving keeps a file's mode, and a link stays a link" modes

locks() {
    cp "$TMP/good.emprof" libem.emprof
    timeout 100 flock . flock libem.emprof emprof record -- java Work
    same 1 "$(steps)"
    fails 0 "has held $PWD/libem.emprof.emtmp for 15 s. This run's profile is" \
        flock libem.emprof.emtmp java "$EXACT" Work <<<2
    same "1 3" "$(steps) $(steps libem.emprof.[0-9]*)"
}
apart "others' locks on the folder or file do not matter, and a save that is stuck loses nothing" locks

# Root may read any folder, unless it gives that up.
drop_box() {
    local user=()
    ((EUID != 0)) || user=(setpriv --bounding-set "-dac_override,-dac_read_search")
    mkdir -m 1333 box
    trap 'chmod 700 box' EXIT
    fails 2 denied "${user[@]}" ls box
    "${user[@]}" emprof record -o box/a.emprof -- sh -c 'java Work && java Work'
    same 2 "$(steps box/a.emprof)"
}
apart "a folder that can be written but not read takes a profile" drop_box

two_records() {
    serve emprof record -- java Work
    fails 1 "process $PID is recording to $PWD/libem.emprof" emprof record -o "$PWD/libem.emprof" -- java Work
    fails 1 "is recording" emprof merge -o libem.emprof "$TMP/good.emprof"
    fails 0 "is recording" emprof record -XX:em.profile.add=true -- java Work
    same 1 "$(steps libem.emprof.[0-9]*)"
    rm libem.emprof.[0-9]*
    work 2
    end_server TERM
    same "3 libem.emprof" "$(steps) $(files)"
    emprof record -- java Work
    same 1 "$(steps)"
}
apart "a second record to the same file is refused until the first has ended" two_records

straggler() {
    emprof record -- sh -c 'java Work && printenv JAVA_TOOL_OPTIONS >options'
    emprof record -- java Work <<<4
    fails 0 "a later run has taken" env "JAVA_TOOL_OPTIONS=$(<options)" java Work <<<1
    same "5 2" "$(steps) $(steps libem.emprof.[0-9]*)"
    emprof record -- sh -c 'java Work && printenv JAVA_TOOL_OPTIONS >options'
    emprof record -- true
    fails 0 "a later run has taken" env "JAVA_TOOL_OPTIONS=$(<options)" java Work
    fails 0 "is not of the latest run" emprof top libem.emprof
    emprof record -- sh -c 'java Work && rm libem.emprof && java Work'
    contains "$(emprof top libem.emprof)" "removed during the recording"
}
apart "a JVM that outlives its recording does not join the next, and a lost file is noted" straggler

killed() {
    cp "$TMP/good.emprof" libem.emprof
    serve emprof record -- java Work
    work 8
    until [[ $(steps libem.emprof.unfinished) == 9 ]]; do ((SECONDS < 900)) && sleep 0.5; done
    end_server KILL
    cmp "$TMP/good.emprof" libem.emprof
    contains "$(emprof top libem.emprof.unfinished)" "had not ended"
    emprof record -- java Wrok || true
    emprof record -- java Work
    same "1 9 2" "$(steps) $(steps ./*.unfinished.*) $(files | wc -w)"
}
apart "a server that is killed has saved by default, beside the last profile" killed
