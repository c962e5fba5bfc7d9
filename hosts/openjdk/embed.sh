#!/bin/sh
# Usage: embed.sh JAVAC SOURCE_FOLDER WORK_FOLDER
# Compiles EmProbe.java, and prints the C array that probes.h declares.
set -eu
"$1" -source 17 -target 17 -Xlint:-options -g:none --patch-module "java.base=$2" -d "$3" \
    "$2/EmProbe.java"
echo '#include "hosts/openjdk/probes.h"'
echo 'const uint8_t probe_class_file[] = {'
od -A n -v -t u1 "$3/java/lang/EmProbe.class" | sed 's/[0-9][0-9]*/&,/g'
echo '};'
echo 'const size_t probe_class_size = sizeof probe_class_file;'
rm -r "$3"
