#!/bin/bash
# Fully tested code reaches 100%, whatever its compiler added; and no code that was written is left out.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

HERE=$TOP/tests/emprof/java

quick_javac() {
    javac -J-XX:TieredStopAtLevel=1 "$@"
}

ecj() {
    java -XX:TieredStopAtLevel=1 -cp "$ECJ_JARS" org.eclipse.jdt.internal.compiler.batch.Main -16 -proc:none -nowarn "$@"
}

# is_whole CLASS COMPILER...
is_whole() {
    local source=$HERE/$1.java
    rm -rf classes
    "${@:2}" -d classes "$source"
    emprof record -- java -ea -cp classes "$1"
    emprof coverage --classes classes --fail-under 100 libem.emprof
    emprof export --format lcov --classes classes -o out.info libem.emprof
    finds_nothing -E '^(FNDA:0,|BRDA:.*,[0-]$)' out.info
    same "$(awk '/\/\/ [0-9]+$/ { print NR, $NF }' "$source")" \
        "$(awk -F'[:,]' '$1 == "BRDA" { print $2 }' out.info | uniq -c | awk '{ print $2, $1 }')"
    same "" "$(comm -23 <(grep -nE '^ {8,}(count|return|throw|assert|yield)\b' "$source" | cut -d: -f1 | sort) \
        <(awk -F'[:,]' '$1 == "DA" { print $2 }' out.info | sort))"
}

with_newest() {
    PATH=$NEWEST_JAVA_HOME/bin:$PATH "$@"
}

for class in Added Arrows; do
    check "$class, from javac" is_whole $class quick_javac
    check "$class, from ecj" is_whole $class ecj
done
check "Added, from javac --release 8" is_whole Added quick_javac --release 8
for class in Added Arrows Patterns; do
    if [[ -n $NEWEST_JAVA_HOME ]]; then
        check "$class, from the newest javac" with_newest is_whole $class quick_javac
    else
        skip "$class, from the newest javac" "no JDK 25"
    fi
done

# written_stays COMPILER...
written_stays() {
    rm -rf classes
    "$@" -d classes "$HERE/Written.java"
    emprof record -- java -ea -cp classes Written
    same "$(awk '/\/\/ missed$/ { print NR }' "$HERE/Written.java")" \
        "$(emprof export --format lcov --classes classes libem.emprof |
            awk -F'[:,]' '($1 == "DA" || $1 == "BRDA") && $NF + 0 == 0 { print $2 }' | sort -nu)"
}
check "untested code in and like those shapes is missed, from javac" written_stays quick_javac
check "untested code in and like those shapes is missed, from ecj" written_stays ecj
