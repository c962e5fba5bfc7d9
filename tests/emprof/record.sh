#!/bin/bash
# record with a real JVM, and the reports on a real profile: that of ecj.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/browser.bash
source "$TOP/tests/emprof/browser.bash"

cat >Echo.java <<'JAVA'
public class Echo {
    static int sum() {
        int s = 0;
        for (int i = 0; i < 10; i++)
            s += i;
        return s;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(sum() + sum() + " " + String.join("|", args));
        System.in.transferTo(System.out);
        System.exit(args.length);
    }
}
JAVA
javac Echo.java

leaves_program_alone() {
    local output status=0
    output=$(echo input | emprof record -- java Echo -o 'a b' --help) || status=$?
    same $'90 -o|a b|--help\ninput' "$output"
    same 3 $status
    contains "$(emprof top --format csv libem.emprof)" "Echo.sum()I,2,198,"
    same "DA:3,2 DA:4,22 DA:5,20 DA:6,2" \
        "$(emprof export --format lcov libem.emprof sum | grep ^DA: | xargs)"
}
check "record leaves input, output, arguments and exit status as they are" leaves_program_alone

output_names() {
    emprof record -o "a,b =#'c\",,.emprof," java Echo </dev/null
    contains "$(emprof top "a,b =#'c\",,.emprof,")" Echo.sum
    emprof record -Xem:adaptive -XX:em.profile.out=key.emprof -- java Echo </dev/null
    contains "$(emprof top key.emprof)" Echo.sum
    emprof record -XX:em.profile.out=loser.emprof -o winner.emprof -- java Echo </dev/null
    [[ -f winner.emprof && ! -e loser.emprof ]]
}
check "the profile's name may have commas and quotes, and -o beats em.profile.out" output_names

sum_row() {
    emprof top --format csv "$1" | grep -o '^Echo.sum()I,[0-9]*'
}

any_command() {
    mkdir elsewhere
    cp "$TOP/config/exact.emconf" my.emconf
    local script='cd elsewhere; for _ in 1 2 3 4; do java -cp .. Echo </dev/null & done; wait; exit 9'
    fails 9 90 emprof record -Xem:my.emconf -o many.emprof -- sh -c "$script"
    same "Echo.sum()I,8" "$(sum_row many.emprof)"
    emprof record -XX:em.profile.add=true -o many.emprof -- java Echo </dev/null
    same "Echo.sum()I,10" "$(sum_row many.emprof)"
    emprof diff --max-growth 0 many.emprof many.emprof
    contains "$(emprof why many.emprof sum | xargs)" "why this configuration never promotes it state counted"
    emprof record -o none.emprof -- true
    contains "$(emprof top none.emprof)" "the command started no JVM"
    emprof record -o 'own-%p.emprof' -- sh -c 'echo $$ >pid; exec java Echo' </dev/null
    same "Echo.sum()I,2" "$(sum_row "own-$(cat pid).emprof")"
}
check "record takes any command, and JVMs that end together lose nothing" any_command

same_output() {
    same "$("$@" -version 2>&1 | sed 's/, sharing//')" "$(emprof record -- "$@" -version 2>&1 | sed 's/, sharing//')"
}

quiet_start() {
    same_output java
    same_output "${NEWEST_JAVA_HOME:-$JAVA_HOME}/bin/java"
    JAVA_TOOL_OPTIONS=-Dmine=1 same_output java
}
check "a JVM announces only the user's own JAVA_TOOL_OPTIONS" quiet_start

killed() {
    mkfifo to from
    emprof record -o killed.emprof -- sh -c 'java Echo </dev/null >/dev/null; exec java Echo' <>to >from &
    read -r _ <from
    kill -KILL $!
    wait $! || true
    contains "$(emprof top killed.emprof)" "Process $! "
    fails 1 "saved no counts" emprof diff --max-growth 5 killed.emprof killed.emprof
}
check "a profile says that one of its JVMs was killed, and the gate refuses it" killed

signals() {
    mkfifo input output
    emprof record -o stopped.emprof -- java Echo <>input >output &
    local status=0
    read -r _ <output
    kill -TERM $!
    wait $! || status=$?
    same 143 $status
    contains "$(emprof top --format csv stopped.emprof)" "Echo.sum()I,2,198,"
}
check "SIGTERM reaches the program, and leaves a whole profile" signals

checks_first() {
    echo chains=c >bad.emconf
    fails 1 "bad.emconf" emprof record -Xem:bad.emconf -- java Echo
    fails 1 "no such configuration" emprof record -Xem:exakt -- java Echo
    fails 1 "em.compilerThreads" emprof record -XX:em.compilerThreads=many -- java Echo
    fails 1 "cannot write no/such.emprof" emprof record -o no/such.emprof -- java Echo
    fails 1 "not a regular file" emprof record -o . -- java Echo
    fails 1 "cannot run no/java" emprof record -- no/java Echo
    cp libem.emprof before.emprof
    fails 1 "cannot run no-such-tool" emprof record -- no-such-tool
    cmp libem.emprof before.emprof
    fails 2 "'-Xmx1g' is neither" emprof record -Xmx1g -- java Echo
}
check "record refuses a mistake before the program runs" checks_first

ecj_exports() {
    local path=wrapper:$ECJ_JARS
    # The page is to have a method that is skipped, which an empty finalize() is.
    echo 'package batch; public class Main { protected void finalize() { } public static void main(String[] a) {
        org.eclipse.jdt.internal.compiler.batch.Main.main(a); } }' >Main.java
    javac -nowarn -cp "$path" -d wrapper Main.java
    emprof record -o ecj.emprof -- java -cp "$path" batch.Main -17 -proc:none -d classes Echo.java
    local opcodes
    opcodes=$(emprof top --format json ecj.emprof | jq .opcodes)
    ((opcodes > 100000))
    emprof export --format callgrind -o ecj.callgrind ecj.emprof
    same "$opcodes" "$(awk '/^calls=/ { getline; next } /^0x/ { sum += $3 } END { printf "%d", sum }' ecj.callgrind)"
    same "" "$(callgrind_annotate --auto=no ecj.callgrind 2>&1 >/dev/null)"
    emprof export --format dot ecj.emprof Scanner.getNextChar\(\) | dot -Tsvg >/dev/null
    emprof export --format html -o ecj.html ecj.emprof
}
check "a profile of ecj exports, with every opcode accounted for" ecj_exports

javac -d demo "$TOP/examples/java/Demo.java"
emprof record -Xem:adaptive -o adaptive.emprof -- java -cp demo Demo >/dev/null
emprof export --format html -o adaptive.html adaptive.emprof
in_browser ecj.html real adaptive.html adaptive
