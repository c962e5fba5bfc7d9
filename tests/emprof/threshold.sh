#!/bin/bash
# `emprof coverage`: its table and threshold, the folders that it finds, and the versions of a class that it takes.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

# write FILE PACKAGE CLASS LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "package $2; public class $3 {" "${@:4}" '}' >"$1"
}

compile() {
    javac -J-XX:TieredStopAtLevel=1 -cp v1 -d "$@"
}

# Each version of a.Main has a `main` of one line that runs, and other methods that do not.
MAIN='public static void main(String[] args) { int n = args.length > 0 ? 1 : 2; }'
write src/1/Main.java a Main "$MAIN" 'static void idle() { }'
write src/2/Main.java a Main "${MAIN/2/3}" 'static void idle() { }' 'static void more() { }' 'static void most() { }'
write src/3/Main.java a Main "${MAIN/2/4}" 'static void idle() { }'
write src/fewer/Main.java a Main "$MAIN"
write src/more/Main.java a Main "$MAIN" 'static void idle() { }' 'static void more() { }'
write src/Unused.java b.c Unused 'static void idle() { }'
write src/MainTest.java a MainTest 'public static void main(String[] args) { Main.main(args); }'
compile v1 src/1/Main.java || exit
for version in 2 3 fewer more; do compile v$version src/$version/Main.java || exit; done
compile unused src/Unused.java && compile tests src/MainTest.java || exit
emprof record -o 1.emprof -- java -cp v1:tests a.MainTest || exit
emprof record -o 2.emprof -- java -cp v2 a.Main || exit

# "RUN/ALL" of the lines, under a threshold that any total passes.
lines() {
    emprof coverage --fail-under 0 "$@" | awk '/\(total\)/ { print $2 "/" $3 }'
}

table() {
    same " lines   run    of  branches taken    of  package
 50.0%     1     2     50.0%     1     2  a
  0.0%     0     1         -     0     0  b.c
 33.3%     1     3     50.0%     1     2  (total)" "$(emprof coverage --classes v1 --classes unused 1.emprof | head -n 4)"
    same 1/2 "$(lines --classes v1 --classes unused --exclude b 1.emprof)"
    same 1/2 "$(lines --classes v1 --classes unused --include a.Main 1.emprof)"
}
check "the table has each package's lines and branches, within --include and --exclude" table

threshold() {
    emprof coverage --classes v1 --fail-under 50 1.emprof
    fails 3 "1 of 2 lines ran (50.0%), which is under 50.01%" emprof coverage --classes v1 --fail-under 50.01% 1.emprof
    fails 2 "from 0 to 100" emprof coverage --fail-under 101 1.emprof
    local body
    mapfile -t body < <(printf 'n++;\n%.0s' {1..2500})
    write src/Most.java a Most 'static void idle() { }' 'public static void main(String[] args) { int n = 0;' "${body[@]}" '}'
    compile most src/Most.java
    emprof record -o most.emprof -- java -cp most a.Most
    fails 3 "2,502 of 2,503 lines ran (99.9%)" emprof coverage --classes most --fail-under 100 most.emprof
}
check "--fail-under exits with 3, and 99.96% is not 100%" threshold

refused() {
    fails 1 "$1" emprof coverage --fail-under 0 "${@:2}"
}

stale() {
    local version
    for version in v2 vfewer vmore; do
        refused "stale class file, such as $version/a/Main.class" --classes $version 1.emprof
        fails 0 "warning: what ran differs" emprof coverage --classes $version 1.emprof
    done
}
check "a class with a method changed, added or removed is stale" stale

unknown() {
    refused "none of the methods" --classes unused 1.emprof
    refused "none of the classes is within" --classes v1 --include z 1.emprof
    refused "found no classes" 1.emprof
    compile bare -g:none src/Unused.java
    refused "compile with javac -g" --classes v1 --classes bare 1.emprof
    emprof record -Xem:periodic -o sampled.emprof -- java -cp v1 a.Main
    refused "record with -Xem:exact" --classes v1 sampled.emprof
    emprof record -o none.emprof -- java -cp v1 a.Main
    emprof record -o none.emprof -XX:em.profile.add=true -- java -cp v1 a.Missing || true
    refused "are not complete" --classes v1 none.emprof
    write src/Empty.java a Empty 'private Empty() { }' '@interface Generated { }' "@Generated $MAIN"
    compile empty src/Empty.java
    emprof record -o empty.emprof -- java -cp empty a.Empty
    refused "no counts by source line" --classes empty empty.emprof
}
check "a threshold refuses a total that is partial, unknown or empty" unknown

versions() {
    same 1/2 "$(lines --classes v2 --classes vfewer --classes vmore --classes v1 1.emprof)"
    same 1/4 "$(lines --classes v1 --classes v2 2.emprof)"
    fails 0 "left out 1 class file for another of the same name, such as v1/a/Main.class" \
        emprof coverage --classes v1 --classes v2 2.emprof
    emprof merge -o both.emprof 1.emprof 2.emprof
    same 2/6 "$(lines --classes v1 --classes v2 --classes v1 both.emprof)"
    same 1/2 "$(lines --classes v1 both.emprof)"
    refused "such as v3/a/Main.class" --classes v1 --classes v3 both.emprof
}
check "of classes of one name, those that ran count" versions

jars() {
    mkdir -p fat/BOOT-INF/lib
    jar -cf fat/BOOT-INF/lib/inner.jar -C v1 . --release "$JDK_VERSION" -C v2 .
    cp -r unused fat/BOOT-INF/classes
    jar -cf fat.jar -C fat .
    same 1/3 "$(lines --classes fat.jar 1.emprof)"
    same 1/5 "$(lines --classes fat.jar 2.emprof)"
    jar -cf 3.jar fat.jar && jar -cf 4.jar 3.jar && jar -cf 5.jar 4.jar
    same 1/3 "$(lines --classes 4.jar 1.emprof)"
    refused "jars may nest 4 deep" --classes 5.jar 1.emprof
    echo text >fat/BOOT-INF/lib/inner.jar
    jar -cf fat.jar -C fat .
    refused "cannot read fat.jar(BOOT-INF/lib/inner.jar) as a jar" --classes fat.jar 1.emprof
    truncate -s 65M v1/Huge.class
    refused "may have 64 MiB" --classes v1 1.emprof
    rm v1/Huge.class
}
check "jars within jars, and multi-release jars, are matched to what ran" jars

# build FILE FROM=TO...: enters a new folder with this build file, and these copies.
build() {
    local pair
    cd "$(mktemp -d -p "$TMP")"
    touch "$1"
    for pair in "${@:2}"; do
        mkdir -p "$(dirname "${pair#*=}")"
        cp -rT "$TMP/${pair%=*}" "${pair#*=}"
    done
}

# finds FILE MAIN TEST
finds() {
    build "$1" "v1=$2" "tests=$3" "unused=lib/core/$2" "v2=target/it/sample/$2" "v2=src/test/resources/sample/$2"
    touch "lib/core/$1"
    same 1/3 "$(lines ../1.emprof)"
    same "$(printf '%s\n' "$2" "lib/core/$2" | sort)" "$(emprof coverage ../1.emprof 2>&1 | sed -n 's/.*found classes in //p' | sort)"
    same "a/Main.java b/c/Unused.java" "$(emprof export --format lcov ../1.emprof | sed -n 's/^SF://p' | xargs)"
}
check "it finds Maven's main classes, in several modules" finds pom.xml target/classes target/test-classes
check "it finds Gradle's" finds settings.gradle build/classes/java/main build/classes/java/test
check "it finds sbt's" finds build.sbt target/scala-2.13/classes target/scala-2.13/test-classes
check "it finds Ant's" finds build.xml build/classes build/test/classes

mixed() {
    build build.xml v1=classes tests=classes src/1=src/a src/MainTest.java=test/a/MainTest.java
    same 1/2 "$(lines ../1.emprof)"
}
check "tests that Ant compiled into the main folder are left out" mixed

modules() {
    build pom.xml v2=one/target/classes v1=two/target/classes
    same 1/6 "$(lines ../1.emprof)"
    mkdir -p three/src/main/java
    cp ../src/Unused.java three/src/main/java
    refused "such as three/src/main/java/Unused.java; build every module" ../1.emprof
}
check "a module counts though another has a class of its name, and one that is not built is named" modules

other_build() {
    build pom.xml unused=target/classes
    same "a/Main.java a/MainTest.java" "$(emprof export --format lcov ../1.emprof | sed -n 's/^SF://p' | xargs)"
}
check "lcov has the profile's own methods if none of the build's ran" other_build
