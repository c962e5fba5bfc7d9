#!/bin/bash
# What emvm takes from the JDK: its modules, JNI, jars and launcher. Each does the same as in java.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm

javac -encoding UTF-8 -d classes "$TOP"/tests/emvm/{java/Platform,java/Launched,jni/Native,jni/Guests}.java || exit

# alike PART ARGUMENT...: java prints PART, and emvm prints all that java does.
alike() {
    local part=$1
    shift
    java "$@" >expected 2>&1
    grep -aF -- "$part" expected
    emvm ${CONFIGURATION:+"-Xem:$CONFIGURATION"} "$@" >actual 2>&1
    diff -a expected actual
}

check "files, processes, sockets, cryptography, locales, XML, images and JMX" \
    alike "[echo]" -cp classes Platform

own_library() {
    gcc -shared -fPIC -I "$JAVA_HOME/include" -I "$JAVA_HOME/include/linux" -o libnative.so \
        "$TOP/tests/emvm/jni/native.c"
    for CONFIGURATION in interpreter "$TOP/tests/jit/stress.emconf"; do
        alike strong -Xmx64m -Djava.library.path=. -cp classes Native
    done
}
check "a program's own JNI library" own_library

gcc -shared -fPIC -I "$JAVA_HOME/include" -I "$JAVA_HOME/include/linux" -o libguests.so "$TOP/tests/emvm/jni/guests.c"
while read -r case expected what; do
    check "$what" alike "$expected" -Xmx128m -Djava.library.path=. -cp classes Guests "$case"
done <<'END'
deaf calls=1 a native thread that has blocked every signal
vanishing calls=1 a native thread that ends while it is attached
late calls=2 a native thread that calls Java, and detaches, in a destructor
locking calls=1 a native thread that detaches with a monitor held
references kept=1000 local references that are deleted oldest first
churn turns=500 large arrays that are deleted beneath many other references
monitors held=1 monitors that are released oldest first
field 7/8 an instance field that a static one hides
END

creator_ends() {
    gcc -I "$JAVA_HOME/include" -I "$JAVA_HOME/include/linux" -o embedder "$TOP/tests/emvm/jni/embedder.c" \
        -L "$BUILD/lib/libem" -Wl,-rpath,"$BUILD/lib/libem" -ljvm
    same collected "$(timeout 60 ./embedder)"
}
check "the thread that has created the VM ends while it is attached" creator_ends

# write FILE TEXT
write() {
    mkdir -p "${1%/*}"
    echo "$2" >"$1"
}

modules_and_services() {
    write src/user/module-info.java 'module user { uses java.util.spi.ToolProvider; }'
    write src/user/u/Main.java 'package u; public class Main { public static void main(String[] a) {
        var tool = java.util.spi.ToolProvider.findFirst("own").get();
        System.out.println(tool.getClass().getModule() + " serves " + Main.class.getModule());
        try { tool.getClass().getConstructor().newInstance(); } catch (Exception e) { System.out.println(e); } } }'
    write src/tool/module-info.java 'module tool { provides java.util.spi.ToolProvider with t.Own; }'
    write src/tool/t/Own.java 'package t; import java.io.*; public class Own implements java.util.spi.ToolProvider {
        public String name() { return "own"; } public int run(PrintWriter o, PrintWriter e, String... a) { return 0; } }'
    javac -d modules --module-source-path src -m user,tool
    alike "does not export t" -p modules -m user/u.Main
    alike "module tool serves" --module-path modules --add-exports tool/t=user -m user/u.Main
    write modules/tool/META-INF/services/java.util.spi.ToolProvider t.Own
    alike "jar" --describe-module jdk.jartool
    contains "$(emvm -cp modules/user:modules/tool u.Main)" "serves unnamed module"
}
check "modules and services" modules_and_services

multi_release_jar() {
    for release in 8 11; do
        write "$release/Release.java" "public class Release { public static void main(String[] a) {
            System.out.println(\"for $release in \" + Release.class.getResource(\"Release.class\")); } }"
        javac --release "$release" -d "$release/classes" "$release/Release.java"
    done
    jar --create --file inner.jar -C 8/classes . --release 11 -C 11/classes .
    echo "Class-Path: inner.jar" >manifest
    jar --create --file outer.jar --manifest manifest manifest
    alike "for 11 in jar:file:" -cp outer.jar Release
}
check "a multi-release jar, reached by the Class-Path of a jar on the class path" multi_release_jar

check "no option: no assertions, a closed java.lang, and too little stack" \
    alike "false false false" --class-path classes Launched
OPTIONS=(-ea -Xms32m -Xss64m --add-opens java.base/java.lang=ALL-UNNAMED --class-path=classes)
check "the options that launchers pass" alike "true true true" "${OPTIONS[@]}" Launched
printf '%s\r\n' "# as an editor on Windows saves it" "${OPTIONS[@]}" >options
check "a file of options" alike "true true true" @options Launched
check "assertions for one class" alike "false false false" -ea -da:Launched -cp classes Launched

from_a_script() {
    same "true true true" "$(java -XXaltjvm="$BUILD/lib/libem" -XX:+UseG1GC -XX:em.profile.out=alt.emprof \
        "${OPTIONS[@]}" Launched)"
    contains "$(emprof top -n 0 alt.emprof)" Launched.descend
}
check "java -XXaltjvm starts emvm" from_a_script

check "an agent is refused" fails 2 "agents (JVMTI) are not supported" emvm -javaagent:a.jar -cp classes Launched
