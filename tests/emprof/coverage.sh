#!/bin/bash
# Line coverage: against marked lines, against JaCoCo, and in the layouts that sources have.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

HERE=$TOP/tests/emprof/java
JARS=/usr/share/java
TOOLS=tools:$JARS/org.jacoco.core.jar:$JARS/asm-all.jar
javac -J-XX:TieredStopAtLevel=1 -g -d classes "$HERE/Covered.java" || exit
javac -J-XX:TieredStopAtLevel=1 -cp "$TOOLS" -d tools "$HERE"/{Jacoco,Inlined}.java || exit
emprof record -- java -cp classes org.demo.Covered || exit

# "FILE:LINE COUNT" for each line of an export.
covered() {
    emprof export --format lcov "$@" | awk -F'[:,]' '$1 == "SF" { file = $2 } $1 == "DA" { print file ":" $2, $3 }'
}

MARKED=$(awk '/\/\/ (yes|no)$/ { print "org/demo/Covered.java:" NR, $NF == "yes" }' "$HERE/Covered.java")

marked_lines() {
    same "$MARKED" "$(covered --classes classes libem.emprof)"
    jar -cf all.jar -C classes .
    same "$MARKED" "$(covered --classes all.jar --classes classes libem.emprof)"
    contains "$(emprof export --format lcov --classes classes libem.emprof)" $'BRDA:8,0,0,-\nBRDA:8,0,1,-'
    contains "$(covered libem.emprof)" "Covered.java:15 0"
    fails 0 "--classes counts it as uncovered" emprof export --format lcov libem.emprof
}
check "lines after a throw or an exit, and classes that never loaded, are uncovered" marked_lines

added_runs() {
    mkdir nested
    cat >nested/Outer.java <<'JAVA'
public class Outer {
    static class Early { static int sign(int x) { return x > 0 ? 1 : 2; } }
    public static void main(String[] args) { if (args.length > 0) Early.sign(1); }
}
JAVA
    javac -J-XX:TieredStopAtLevel=1 nested/Outer.java
    emprof record -o without.emprof -- java -cp nested Outer
    emprof record -o with.emprof -- java -cp nested Outer early
    local run
    for run in with without; do emprof export --format lcov -o $run.info $run.emprof; done
    contains "$(lcov --rc lcov_branch_coverage=1 -a with.info -a without.info -o sum.info)" "(3 of 4 branches)"
}
check "lcov adds up the branches of runs that loaded different classes" added_runs

# note_for STATEMENT: what the export of a program that only runs this says about genhtml.
note_for() {
    printf 'public class One { public static void main(String[] args) {\n%b\n} }\n' "$1" >nested/One.java
    javac -J-XX:TieredStopAtLevel=1 nested/One.java
    emprof record -o one.emprof -- java -cp nested One
    emprof export --format lcov -o one.info one.emprof 2>&1 | sed -n 's/.*genhtml.*\(--rc [a-z_=0]*\).*/\1/p'
}

newer_genhtml() {
    local option="--rc check_data_consistency=0"
    same "" "$(note_for 'if (args.length > 0 && args.length < 2)\n return;')"
    same "$option" "$(note_for 'try { if (args[0] == null) return; } catch (RuntimeException e) { }')"
    same "$option" "$(note_for 'new Runnable() {\n public void run() { }\n };\n return;')"
}
check "an export that a newer genhtml would take for inconsistent names the option that it needs" newer_genhtml

other_code() {
    sed 's/parseInt/parseUnsignedInt/' "$HERE/Covered.java" >Covered.java
    javac -J-XX:TieredStopAtLevel=1 -g -d edited Covered.java
    rm Covered.java
    fails 0 "1 method whose code is not the code that ran, such as org/demo/Covered.parse" \
        emprof export --format lcov --classes edited libem.emprof
    same "$(grep -vE ':1[456] ' <<<"$MARKED")" "$(covered --classes edited libem.emprof)"
    mkdir empty broken
    head -c 100 classes/org/demo/Covered.class >broken/Covered.class
    fails 1 "broken/Covered.class: " emprof export --format lcov --classes broken libem.emprof
    fails 1 "holds no class file" emprof export --format lcov --classes empty libem.emprof
    fails 1 "as a jar" emprof export --format lcov --classes libem.emprof libem.emprof
    fails 1 "once for each path" emprof export --format lcov --classes classes:edited libem.emprof
    fails 2 "is for --format lcov" emprof export --format dot --classes classes libem.emprof
}
check "classes that are not those that ran, or are damaged, are named" other_code

# long_method LINES: records a class whose method has a loop of that many lines, of 11 bytes each.
long_method() {
    { echo 'public class Long { static int n; public static void main(String[] a) { for (int i = 0; i < 2; i++) {' &&
        for ((i = 0; i < $1; i += 2)); do printf 'if (n++ %% 2 == 0)\nn--;\n'; done && echo '} } void idle() { } }'; } >nested/Long.java
    javac -J-XX:TieredStopAtLevel=1 -d long nested/Long.java
    emprof record -o long.emprof -- java -cp long Long
}

long_methods() {
    long_method 600
    same 602 "$(covered --classes long long.emprof | grep -vc ' 0$')"
    long_method 2800
    fails 1 "the coverage of Long.main([Ljava/lang/String;)V is not known" covered --classes long long.emprof
    fails 1 "is not known" covered --source nested long.emprof
    fails 0 "left out 1 method" covered --classes long --allow-skipped long.emprof
    fails 1 "is not known" emprof coverage --classes long --fail-under 0 long.emprof
    fails 0 "left out 1 method" emprof coverage --classes long --allow-skipped --fail-under 0 long.emprof
    emprof merge -o both.emprof long.emprof libem.emprof
    emprof coverage --classes long --classes classes --exclude Long --fail-under 38 both.emprof
}
check "a method of 6 KB is covered, and one too long for probes never just vanishes" long_methods

file_in() {
    emprof export --format lcov "$@" libem.emprof | sed -n 's/^SF://p'
}

layouts() {
    mkdir -p repo/{a,b}/src/main/java/org/demo flat
    cp "$HERE/Covered.java" repo/b/src/main/java/org/demo
    sed s/org.demo/org.other/ "$HERE/Covered.java" >repo/a/Covered.java
    { printf '\xEF\xBB\xBF/*\r\npackage no;\r\n*/\r\n' && cat "$HERE/Covered.java"; } >flat/Covered.java
    local file=repo/b/src/main/java/org/demo/Covered.java root
    for root in repo repo/b/src/main/java/ repo/b/src/main/java/org; do
        same $file "$(file_in --source $root)"
    done
    same $file "$(file_in --source repo/a --source repo/b)"
    same flat/Covered.java "$(file_in --source flat)"
    fails 0 "would fit too" file_in --source repo --source flat
    fails 1 "such as org/demo/Covered.java" file_in --source repo/a
}
check "--source repeats, and finds a file anywhere below it by its package" layouts

inlined() {
    mkdir kotlin
    java -XX:TieredStopAtLevel=1 -cp "$TOOLS" Inlined
    emprof record -o kotlin.emprof -- java -cp kotlin AppKt
    same "App.kt:2 1 App.kt:3 1" "$(covered kotlin.emprof | xargs)"
    same "App.kt:2 1 App.kt:3 1 Lib.kt:3 1 Lib.kt:4 0" "$(covered --classes kotlin kotlin.emprof | xargs)"
}
check "lines that Kotlin inlined count in their own file" inlined

# counter TYPE: "COVERED ALL" of the whole of report.xml.
counter() {
    local at="/report/counter[@type='$1']"
    xmllint --xpath "concat($at/@covered, ' ', $at/@covered + $at/@missed)" report.xml
}

valid_report() {
    jar -xf $JARS/org.jacoco.report.jar org/jacoco/report/xml/report.dtd
    cp org/jacoco/report/xml/report.dtd .
    emprof export --format jacoco -o report.xml "$@"
    xmllint --noout --nonet --valid report.xml
}

small_report() {
    valid_report --classes classes libem.emprof
    same "5 13, 1 4, 3 6, 3 8, 2 4" \
        "$(counter LINE), $(counter BRANCH), $(counter METHOD), $(counter COMPLEXITY), $(counter CLASS)"
    contains "$(cat report.xml)" '<class name="org/demo/Covered" sourcefilename="Covered.java">
<method name="parse" desc="(Ljava/lang/String;)V" line="14">
<counter type="INSTRUCTION" missed="4" covered="3"/>'
    contains "$(cat report.xml)" '<line nr="25" mi="0" ci="3" mb="1" cb="1"/>'
    fails 1 "with --classes" emprof export --format jacoco -o report.xml libem.emprof
    valid_report --classes kotlin kotlin.emprof
    same "3 4" "$(counter LINE)"
}
check "jacoco: the report is valid, and has each method, line and counter" small_report

odd_names() {
    mkdir odd
    LC_ALL=C sed 's/Covered\.java/<\&"\x1B\xEF\xBF\xBF.java/; s/org.demo/\&\x1B[31m<"/g' \
        classes/org/demo/Covered.class >odd/Covered.class
    valid_report --classes odd libem.emprof
    same '<&"\u001B\uFFFF.java' "$(xmllint --xpath 'string(//sourcefile/@name)' report.xml)"
    contains "$(emprof coverage --classes odd libem.emprof)" '&\u001B[31m<"'
}
check "names stay text, in XML and in the table" odd_names

# What differs is `assert`, and constructors that nobody wrote; see docs/coverage.md.
like_jacoco() {
    local run=(-cp "xz:$JARS/xz.jar" Drive rounds 1 Xz)
    javac -J-XX:TieredStopAtLevel=1 -cp $JARS/xz.jar -d xz "$TOP"/bench/agent/{Drive,Xz}.java "$TOP/bench/java/Program.java"
    jar -xf $JARS/org.jacoco.agent.jar jacocoagent.jar
    java -javaagent:jacocoagent.jar=includes=org.tukaani.* "${run[@]}"
    emprof record -o xz.emprof -- java "${run[@]}"
    java -XX:TieredStopAtLevel=1 -cp "$TOOLS" Jacoco jacoco.exec $JARS/xz.jar | sort >theirs
    valid_report --classes $JARS/xz.jar xz.emprof
    awk -F'"' '/^<package/ { package = $2 } /^<sourcefile/ { file = package "/" $2 }
        /^<line/ { print file ":" $2, $8 + $10, $10, ($6 > 0) }' report.xml | sort >ours
    (($(grep -c ' 1$' theirs) > 500 && $(grep -c ' 0$' theirs) > 500))
    same "" "$(join -v 2 theirs ours)"
    same "" "$(join theirs ours | awk '$4 != $7 || $2 < $5 || ($2 == $5 && $3 != $6)')"
    (($(comm -23 theirs ours | wc -l) * 100 < 3 * $(wc -l <theirs)))
}
check "on XZ for Java, lines and branches have JaCoCo's verdict" like_jacoco

formats_agree() {
    local totals
    totals="$(counter LINE) $(counter BRANCH)"
    same "$totals" "$(emprof export --format lcov --classes $JARS/xz.jar xz.emprof |
        awk -F: '{ sum[$1] += $2 } END { print sum["LH"], sum["LF"], sum["BRH"], sum["BRF"] }')"
    same "$totals" "$(emprof coverage --classes $JARS/xz.jar xz.emprof | tr -d , | awk '/total/ { print $2, $3, $5, $6 }')"
}
check "lcov, jacoco and the table have the same totals" formats_agree
