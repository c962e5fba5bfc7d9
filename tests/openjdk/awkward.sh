#!/bin/bash
# Classes, loaders and other agents that have broken class rewriters.
# shellcheck disable=SC2016 # a $ is part of a nested class's name
# shellcheck source=tests/openjdk/common.bash
source "$(dirname "$0")/common.bash"
compile Awkward Craft Counted Meddler
java -cp "classes:$ASM" Craft

# runs CALLS CLASS [JAVA OPTION]...
runs() {
    same "$1" "$(profiled -Xem:exact -Xcheck:jni "${@:3}" -cp classes Awkward "$1" "$2" 2>&1)"
}

# counted CLASS OPCODES: of one call with 0 and one with 1.
counted() {
    runs 2 "$1"
    same "${1#*:}.run(I)I,2,$2" "$(counts '\.run\(')"
    same 0 "$(figure methods_skipped)"
}
on_each_jdk "a handler and branches while this is uninitialised" counted EarlyHandler 15
on_each_jdk "an 8-dimensional array in a frame" counted 'Awkward$Deep' 54
on_each_jdk "a loader that delegates only java.*" counted java:NoFrames 9
check "a handler that is also fallen into" counted FallIntoHandler 16
check "a method that was over 8,000 bytes already" counted Over8000 9008
check "a goto_w" counted WideGoto 40010

# skipped CLASS METHOD REASON
skipped() {
    runs 2 "$1"
    same 1 "$(figure methods_skipped)"
    contains "$(emprof why libem.emprof "${1#*:}.$2")" "$3"
}
check "a method just under 64 KiB is skipped" skipped Nearly64K run "65,535 bytes"
check "a nearly full constant pool is left alone" skipped FullPool run "constant pool has no room"
check "a branch near 32 KiB, with no frames, is skipped" skipped FarBranch run "32,767 bytes"
on_each_jdk "jsr and ret are skipped" skipped Subroutine run "jsr or ret"
check "an empty finalize() stays empty" skipped 'Awkward$Finalized' finalize finalizable
check "no probe stands where a monitor is exposed" skipped ExposedJoin run "a monitor is held"
on_each_jdk "a loader that hides the probe class gets no probes" \
    skipped sandbox:FallIntoHandler run "does not pass on the request"

huge() {
    runs 2 Nearly8000
    same "Nearly8000.run(I)I,2,15994" "$(counts '\.run\(')"
    contains "$(profiled -Xem:exact -Xbatch -XX:+PrintCompilation -cp classes Awkward 1000 Nearly8000)" Nearly8000::run
}
on_each_jdk "a method that probes take past 8,000 bytes is counted, and HotSpot still compiles it" huge

reflection() {
    runs 40 NoFrames
    same "NoFrames.run(I)I,40,180" "$(counts 'run|reflect/')"
}
on_each_jdk "a method called by reflection 40 times" reflection

on_each_jdk "a stack overflow passes through synchronized and finally" runs 5 'Awkward$Overflow' -Xss300k

# Both of HotSpot's compilers take it, at tiers 3 and 4.
compiled() {
    profiled "-Xem:$2" -Xbatch -XX:+PrintCompilation -Xlog:monitormismatch -XX:CompileCommand=quiet \
        "-XX:CompileCommand=compileonly,$1::run" -cp classes Awkward 30000 "$1" >log
    same 0 "$(figure methods_skipped)"
    finds_nothing -iE 'skipped|mismatch|not compilable' log
    grep -qE ' 3 +[^ ]*::run' log
    grep -qE ' 4 +[^ ]*::run' log
}
on_each_jdk "HotSpot compiles a synchronized block whose handler covers itself" compiled 'Awkward$Locks' exact
check "HotSpot compiles it with sparse probes too" compiled 'Awkward$Locks' periodic
check "HotSpot compiles a block that is locked as Kotlin does it" compiled BareMonitor exact

unreadable() {
    head -c 60 classes/NoFrames.class >classes/Cut.class
    echo "not a class" >classes/Text.class
    local output
    output=$(profiled "" -cp classes Awkward 2 Cut Text Unverifiable NoFrames 2>errors)
    same "ClassFormatError ClassFormatError VerifyError 2" "$(xargs <<<"$output")"
    same "libem: Cut is passed on without probes: the class file ends in its constant pool
libem: Text is passed on without probes: not a class file: it does not start with 0xCAFEBABE" "$(<errors)"
}
on_each_jdk "a bad class is passed on for the JVM to refuse, with the cause" unreadable

second_agent() {
    printf '%s\n' "Premain-Class: Meddler" "Can-Retransform-Classes: true" "Can-Redefine-Classes: true" >manifest
    jar -cfm meddler.jar manifest
    same 180 "$(profiled -Xem:exact -javaagent:meddler.jar -cp classes Meddler)"
    same "Counted.sum()I,4,396" "$(counts 'Counted\.sum')"
}
on_each_jdk "counts stay exact while a second agent retransforms and redefines" second_agent
