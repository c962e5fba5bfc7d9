#!/bin/bash
# run with real JVMs: what it leaves alone, nesting, archives, and the agent away from its prefix.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

cat >Probe.java <<'JAVA'
import java.nio.file.*;

/** Says whether the agent is loaded, and then runs its arguments as a command. */
public class Probe {
    public static void main(String[] args) throws Exception {
        String maps = Files.readString(Path.of("/proc/self/maps"));
        System.out.println(maps.contains("libemagent") ? "agent" : "plain");
        if (args.length > 0)
            System.exit(new ProcessBuilder(args).inheritIO().start().waitFor());
    }
}
JAVA
cat >Depth.java <<'JAVA'
public class Depth {
    static int depth() {
        try {
            return depth() + 1;
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    public static void main(String[] args) {
        System.out.println(depth());
    }
}
JAVA
javac Probe.java Depth.java
jar cf probe.jar Probe.class
PROBE=(-cp "$TMP/probe.jar" Probe)

# says WORDS COMMAND...: what the probes below the command print.
says() {
    local expected=$1 output
    shift
    output=$("$@")
    same "$expected" "$(grep -xE 'agent|plain' <<<"$output" | xargs)"
}

leaves_no_trace() {
    mkdir -p empty/steer
    cd empty
    same agent "$(emprof run -- java "${PROBE[@]}" 2>&1)"
    same $'agent\r' "$(script -qec "emprof run -- java ${PROBE[*]}" /dev/null </dev/null)"
    same $'Picked up JAVA_TOOL_OPTIONS: -Dmine=1\nagent' \
        "$(JAVA_TOOL_OPTIONS=-Dmine=1 emprof run java "${PROBE[@]}" 2>&1)"
    same steer "$(ls -A)"
    contains "$(emprof run printenv JAVA_TOOL_OPTIONS)" "libemagent.so=-Xem:steer,"
}
check "run loads the agent, prints nothing and leaves no file" leaves_no_trace

becomes_command() {
    fails 7 input emprof run -- java "${PROBE[@]}" sh -c 'cat; exit 7' <<<input
    emprof run -- sh -c 'echo $$' >pid &
    wait $!
    same $! "$(cat pid)"
    fails 1 "cannot run no-such-tool" emprof run -- no-such-tool
    fails 1 "no such configuration" emprof run -Xem:stear -- true
    fails 1 "cannot write no/such.emprof" emprof run -o no/such.emprof -- true
    fails 2 "run has no option --jdk" emprof run --jdk -- true
}
check "run becomes its command, or refuses a mistake first" becomes_command

calls() {
    emprof top --format csv "$1" | grep '^Probe.main' | cut -d, -f2
}

one_profile() {
    says "agent agent" emprof run -Xem:exact -o both.emprof -- java "${PROBE[@]}" java "${PROBE[@]}"
    same 2 "$(calls both.emprof)"
    emprof run -o steered.emprof -- java "${PROBE[@]}"
    finds_nothing "started no JVM" <<<"$(emprof top steered.emprof 2>&1)"
}
check "with -o, all the JVMs add to one profile" one_profile

stacks() {
    local deep=(java -Xint -Xss1m Depth) plain
    plain=$("${deep[@]}")
    (($(emprof run -- "${deep[@]}") < plain * 5 / 4))
    (($(emprof record -- emprof run -o inner.emprof -- "${deep[@]}") < plain * 5 / 4))
    (($(emprof run -- emprof record -- "${deep[@]}") > plain * 3 / 2))
}
check "only record enlarges the stacks" stacks

nesting() {
    same "$(emprof run printenv JAVA_TOOL_OPTIONS LD_PRELOAD)" \
        "$(emprof run emprof run -Xem:steer printenv JAVA_TOOL_OPTIONS LD_PRELOAD)"
    same agent "$(emprof run -- emprof record -o in.emprof -- java "${PROBE[@]}" 2>&1)"
    same 1 "$(calls in.emprof)"
    same agent "$(emprof record -o out.emprof -- emprof run -- java "${PROBE[@]}" 2>&1)"
    same 1 "$(calls out.emprof)"
}
check "the inner command takes over, unless it is a run without options" nesting

# RecordDynamicDumpInfo meets the same refusal as the others, and takes no time to write anything.
option_sources() {
    local option=-XX:+RecordDynamicDumpInfo
    echo "-Da='b c' \"$option\"" >options
    printf '# a comment'\''s line\n+RecordDynamicDumpInfo\n' >flags
    echo -XX:VMOptionsFile=options >indirect
    says "plain agent" emprof run java -cp . $option Probe java "${PROBE[@]}"
    says plain emprof record java $option "${PROBE[@]}"
    for argument in @options @indirect -XX:Flags=flags; do
        says plain emprof run java $argument "${PROBE[@]}"
    done
    says plain emprof run java @<(echo $option) "${PROBE[@]}"
    for variable in JDK_JAVA_OPTIONS _JAVA_OPTIONS JAVA_TOOL_OPTIONS; do
        says plain env $variable=$option emprof run java "${PROBE[@]}"
        says plain emprof run sh -c "$variable=\"\$$variable $option\" java ${PROBE[*]}"
    done
    contains "$(emprof run jar -J$option --version)" "$(jar --version)"
    says agent emprof run java "-Da=b $option" "${PROBE[@]}" true $option
}

archives() {
    echo java/lang/Object >classes
    emprof run java -Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=static.jsa
    [[ -s static.jsa ]]
    says plain emprof run java -XX:ArchiveClassesAtExit=top.jsa "${PROBE[@]}"
    says agent emprof run java -Xshare:on -XX:SharedArchiveFile=top.jsa "${PROBE[@]}"
    rm -f static.jsa top.jsa
}

newer_archives() {
    local automatic=(java -XX:+AutoCreateSharedArchive -XX:SharedArchiveFile=auto.jsa "${PROBE[@]}")
    says plain emprof run "${automatic[@]}"
    says agent emprof run "${automatic[@]}"
    says plain emprof run java -XX:AOTCacheOutput=app.aot "${PROBE[@]}"
    says agent emprof run java -XX:AOTMode=on -XX:AOTCache=app.aot "${PROBE[@]}"
}

on_newest() {
    PATH=$NEWEST_JAVA_HOME/bin:$PATH "$@"
}

check "an archive's option is found wherever it is given, and children keep the agent" option_sources
check "archives are made without the agent, and used with it" archives
if [[ -n $NEWEST_JAVA_HOME ]]; then
    check "JDK 25: an archive's option is found wherever it is given" on_newest option_sources
    check "JDK 25: archives are made and used" on_newest archives
    check "JDK 25: an automatic archive and an AOT cache are made and used" on_newest newer_archives
else
    skip "archives and AOT caches on JDK 25" "there is no JDK 25"
fi

moved_prefix() {
    mkdir -p "it's,moved"/{bin,lib/libem}
    cp "$BUILD/bin/emprof" "it's,moved/bin"
    cp -P "$BUILD"/lib/libem.so* "it's,moved/lib"
    cp "$BUILD"/lib/libem/libem{agent,launch}.so "it's,moved/lib/libem"
    contains "$("it's,moved/bin/emprof" run printenv JAVA_TOOL_OPTIONS)" moved/lib/libem/libemagent.so
    same agent "$("it's,moved/bin/emprof" run java "${PROBE[@]}" 2>&1)"
    mv "it's,moved" "a space"
    fails 1 "LD_PRELOAD takes no path" "a space/bin/emprof" run true
}
check "emprof finds the agent in a prefix that has moved" moved_prefix

# The loader looks in LD_LIBRARY_PATH first, and gives up at an empty file there.
stands_alone() {
    mkdir copy broken
    cp "$AGENT" copy
    touch broken/lib{em.so.1,apr-1.so.0,log4c.so.3,jansson.so.4,expat.so.1,uuid.so.1}
    local java=(env LD_LIBRARY_PATH="$TMP/broken" java) agent=-agentpath:$TMP/copy/libemagent.so
    same agent "$("${java[@]}" "$agent=-Xem:steer" "${PROBE[@]}" 2>&1)"
    echo '<log4c><category name="em" priority="debug" appender="out"/>
          <appender name="out" type="stream" layout="basic"/></log4c>' >log.xml
    "${java[@]}" "$agent=-Xem:exact,-XX:em.log.config=log.xml,-XX:em.profile.out=copy.emprof" "${PROBE[@]}"
    same 1 "$(calls copy.emprof)"
    grep -q ' em' out
    same "" "$(readelf -d "$AGENT" | awk '/NEEDED|PATH/ && !/\[(libc|libm|ld-linux.*)\.so/')"
    same "" "$(nm -D --defined-only "$AGENT" | awk '$3 !~ /^Agent_/')"
}
if grep -q '^STANDALONE_AGENT_TRUE=.[^#]' "$BUILD/obj/config.log"; then
    check "a copy of the agent needs only the C library, and hides its own" stands_alone
else
    skip "a copy of the agent needs only the C library" "the agent was built with shared libraries"
fi
