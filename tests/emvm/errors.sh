#!/bin/bash
# Malformed and mismatched classes, and what emvm leaves out: each gives an error that names it.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm

ASM=/usr/share/java/asm.jar
javac -cp "$ASM" -d . "$TOP"/tests/emvm/java/{Assemble,Outside,Echo}.java || exit
java -cp "$ASM:." Assemble || exit

rare_bytecodes() {
    local expected
    expected=$(java Rare)
    contains "$expected" 1001
    same "$expected" "$(emvm -Xem:counting Rare)"
}
check "the bytecodes that javac seldom or never writes" rare_bytecodes

while read -r class message; do
    check "$class: $message" fails 1 "$message" emvm "$class"
done <<'END'
Underflow VerifyError: Underflow.main([Ljava/lang/String;)V: the operand stack is empty
Overflow the operand stack overflows, at offset 0
NoLocal there is no such local variable
Circular ClassCircularityError: Circular
OfFinal OfFinal cannot extend java/lang/String
NoClass NoClassDefFoundError: some/Absent
Abstract InstantiationError: java/lang/Number
NoField NoSuchFieldError: absent
NoMethod NoSuchMethodError: java/lang/Object.absent()V
NotStatic java/lang/Object.notify is not static
NotImplemented does not implement java/lang/Runnable.run
END

while read -r what message; do
    check "$what: $message" fails 1 "$message" emvm Outside "$what"
done <<'END'
native UnsatisfiedLinkError: Outside.absent()V
library no absent in java.library.path
stop does not support stopping or suspending a thread
suspend does not support stopping or suspending a thread
deadlocks does not support this part of java.lang.management
recorder Flight Recorder is not supported
END

check "code that java would not verify is named when it faults" \
    fails 70 "fault in IllTyped.main" emvm IllTyped

cut_class_files() {
    local size
    mkdir cut
    for size in 0 3 9 60 400 $(($(stat -c %s Echo.class) - 1)); do
        head -c "$size" Echo.class >cut/Echo.class
        fails 1 "ClassFormatError: Echo: " emvm -cp cut Echo
    done
}
check "a class file that is cut short" cut_class_files

# A change may be harmless, or make another valid program, so only the way it ends is checked.
changed_bytes() {
    local size offset status refused=0
    size=$(stat -c %s Echo.class)
    mkdir changed
    RANDOM=1
    for _ in {1..60}; do
        cp Echo.class changed
        offset=$((RANDOM % size))
        printf '\377' | dd of=changed/Echo.class bs=1 seek="$offset" conv=notrunc status=none
        status=0
        timeout 20 emvm -Xem:counting -cp changed Echo >/dev/null 2>changed/errors || status=$?
        echo "byte $offset: exit $status: $(head -n 1 changed/errors)"
        ((status == 0)) || grep -qE 'Echo|Error|Exception' changed/errors
        ((status <= 1 || status == 70))
        refused=$((refused + (status == 1)))
    done
    ((refused > 20))
}
check "a class file with a byte changed" changed_bytes

# Byte 7 is the low byte of the major version, which is 69 for Java 25.
newer_class_file() {
    mkdir newer
    { head -c 7 Echo.class && printf '\x45' && tail -c +9 Echo.class; } >newer/Echo.class
    fails 1 "emvm runs Java 17; use javac --release 17" emvm -cp newer Echo
}
check "a class file of a newer Java" newer_class_file

misplaced_class_file() {
    cp Echo.class Other.class
    fails 1 "Other (wrong name: Echo)" emvm Other
}
check "a class file under another name" misplaced_class_file
