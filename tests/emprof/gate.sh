#!/bin/bash
# The recipe of docs/gate.md, as it stands there, on a Maven build with two modules; and Ant's forks.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
export ANT_OPTS=-XX:TieredStopAtLevel=1 MAVEN_OPTS=-XX:TieredStopAtLevel=1
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.com
REPOSITORY=/usr/share/maven-repo
ORDERS=core/src/main/java/shop/Orders.java

# Debian's Surefire goes on only once a write to the ended fork has failed, which may be 10 s away.
mkdir -p fork/bin
cat >fork/bin/java <<'END'
#!/bin/bash
java "$@" || exit
for _ in {1..5}; do sleep 0.01 && echo 'Z,0,BYE!'; done <&- 2>&- &
END
chmod +x fork/bin/java

mkdir -p origin/.mvn
cp -r --no-preserve=mode "$TOP/tests/emprof/project/." origin
{
    printf '%s\n' --offline --batch-mode "-Dmaven.repo.local=$REPOSITORY" "-Djvm=$TMP/fork/bin/java"
    for plugin in resources compiler surefire; do
        newest=$(printf '%s\n' "$REPOSITORY/org/apache/maven/plugins/maven-$plugin-plugin"/[0-9]* | sort -V | tail -n 1)
        echo "-D$plugin.version=${newest##*/}"
    done
} >origin/.mvn/maven.config
(cd origin && git init -qb main && git add . && git commit -qm Base) && git clone -q origin change && cd change || exit

mapfile -t RECIPE < <(grep -A 4 '^git worktree' "$TOP/docs/gate.md" | sed s/com.example/shop/)
record_change() { eval "${RECIPE[2]}"; }
judge_all() { eval "${RECIPE[3]}"; }
judge_own() { eval "${RECIPE[4]}"; }

calls_of() {
    emprof top --format json -n 0 "$1" | jq --arg name "$2" '[.methods[] | select(.method | startswith($name)).calls] | add'
}

harmless() {
    sed -i 's/sum += price;/sum = plus(sum, price);/
        s/^}/    static long plus(long sum, int price) { return sum + price; }\n}/' $ORDERS
    bash -e <(printf '%s\n' "${RECIPE[@]}")
    same "1 5000 10000 null null" "$(for name in shop/Orders.{distinct,total,plus} org/codehaus/plexus/classworlds com/sun/tools/javac; do
        calls_of change.emprof "$name"
    done | xargs)"
    contains "$(emprof origin change.emprof)" classworlds.launcher.Launcher
}
check "the manual's recipe passes an extracted method, and counts both modules without Maven" harmless

quadratic() {
    git checkout -q .
    sed -i s/HashSet/ArrayList/ $ORDERS
    record_change
    fails 3 "the likely cause is shop/Orders.distinct([I)I, whose code has changed; most of all in java/" judge_all
    fails 3 "most of all in shop/Orders.distinct([I)I" judge_own
    contains "$(emprof callers change.emprof 'java/util/ArrayList.contains(Ljava/lang/Object;)Z')" "10 shop/Orders.distinct"
}
check "it fails a HashSet that became an ArrayList, and names the changed method first" quadratic

copying() {
    git checkout -q .
    sed -i s/LinkedList/ArrayList/ app/src/main/java/shop/app/Till.java
    record_change
    fails 3 "bytes copied), more than the limit of 5%; the likely cause is shop/app/Till.serve(I)J" judge_all
    fails 3 "bytes copied), more than the limit of 5%; most of all in shop/app/Till.serve(I)J" judge_own
}
check "it fails a queue that copies, in the second module" copying

ants_forks() {
    git checkout -q .
    ant -q compile
    emprof record -o all.emprof -- ant -q test
    emprof record --skip-build-tool -o forks.emprof -- ant -q test
    local file name
    same "1 2 1 1 2 null" "$(for file in all.emprof forks.emprof; do
        for name in shop/Orders.distinct org/junit/runner/JUnitCore.main org/apache/tools/ant/launch/Launcher.main; do
            calls_of "$file" "$name"
        done
    done | xargs)"
    fails 1 "not recorded alike. Only forks.emprof says: The build tool's own JVM" emprof diff --max-growth 5 all.emprof forks.emprof
}
check "a build and the JVMs that it forks leave one profile, with or without the build tool" ants_forks

# Stand-ins with Gradle's main classes, of which the daemon ends without saving.
gradles_daemon() {
    cd "$TMP"
    local worker=worker.org.gradle.process.internal.worker.GradleWorkerMain
    local daemon=org.gradle.launcher.daemon.bootstrap.GradleDaemon name
    for name in $worker $daemon; do
        echo "package ${name%.*}; public class ${name##*.} { public static void main(String[] args) {
            if (args.length == 0) Runtime.getRuntime().halt(0); } }" >"${name##*.}.java"
    done
    javac -J-XX:TieredStopAtLevel=1 -d gradle Gradle*.java
    CLASSPATH=gradle emprof record --skip-build-tool -o gradle.emprof -- sh -c \
        "java $daemon; java $worker 'Gradle Worker Daemon 1'; java $worker 'Gradle Test Executor 2'"
    same 1 "$(calls_of gradle.emprof '')"
    emprof diff --max-growth 0 gradle.emprof gradle.emprof
}
check "a build's daemon that is skipped leaves no gap, and of Gradle's workers only the tests count" gradles_daemon

broken_build() {
    echo nonsense >>$ORDERS
    fails 1 "COMPILATION ERROR" record_change
    fails 1 "cannot apply a limit to change.emprof" judge_all
    rm change.emprof*
    fails 1 "COMPILATION ERROR" record_change
    fails 1 "change.emprof has no counts" judge_all
}
check "a change that does not compile never passes for a saving" broken_build
