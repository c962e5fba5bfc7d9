#!/bin/sh
# Usage: embed.sh JAVAC SOURCE_FOLDER WORK_FOLDER
# Compiles the two forms of EmProbe.java, and prints the C arrays that probes.h declares.
set -eu

# embed NAME SED_SCRIPT
embed() {
    mkdir -p "$work/source"
    sed "$2" "$source/EmProbe.java" >"$work/source/EmProbe.java"
    cp "$source/Thread.java" "$work/source"
    "$javac" -source 17 -target 17 -Xlint:-options -g:none --patch-module "java.base=$work/source" \
        -d "$work/classes" "$work/source/EmProbe.java" "$work/source/Thread.java"
    echo "static const uint8_t $1_bytes[] = {"
    od -A n -v -t u1 "$work/classes/java/lang/EmProbe.class" | sed 's/[0-9][0-9]*/&,/g'
    echo '};'
    echo "const struct probe_class $1 = {$1_bytes, sizeof $1_bytes};"
    rm -rf "$work"
}

javac=$1 source=$2 work=$3
echo '#include "hosts/openjdk/count/probes.h"'
embed plain_probe_class ''
embed holder_probe_class 's|// holder: ||; s|Thread.currentThread(), STRIPE|holder, STRIPE|'
