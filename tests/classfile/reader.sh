#!/bin/bash
# The class-file reader, under ASan and UBSan: graphs, checksums, and damaged files.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"

gcc -std=c11 -D_GNU_SOURCE -g -fsanitize=address,undefined -fno-sanitize-recover=all -I"$TOP" -o dump \
    "$TOP/tests/classfile/dump.c" "$TOP"/hosts/classfile/*.c

cat >Shapes.java <<'END'
class Shapes {
    static int loop(int s) {
        for (int i = 0; i < 10; i++)
            s += i;
        return s;
    }
    static int cases(int k) {
        switch (k) { case 1: case 3: k++; case 2: k--; }
        if (k > 0) {}
        return k;
    }
    static int guarded(String text) {
        try { return text.indexOf("needle"); }
        catch (IllegalStateException | NullPointerException e) { return -1; }
    }
}
END
mkdir moved changed
sed '1a static double more() { return Math.max(1e9, "x".length()); }' Shapes.java >moved/Shapes.java
sed 's/needle/thread/; s/i < 10/i < 11/' Shapes.java >changed/Shapes.java
for folder in . moved changed; do javac -J-XX:TieredStopAtLevel=1 "$folder/Shapes.java"; done

# A block is @offset*instructions:line. Edges are in the order of their keys, and ^ is a backedge.
check "blocks, lines, and edges in their canonical order" same "<init> @0*3:1
loop @0*2:3 @2*3:3 @8*6:4 @18*2:5 0>1 1>2 1>3 2^1
cases @0*2:8 @28*1:8 @31*1:8 @34*2:9 @38*2:10 0>1 0>2 0>3 1>2 2>3 3>4
guarded @0*4:13 @7*3:14 catch>1" "$(./dump graph Shapes.class)"

check "checksums never change, since saved profiles carry them" \
    same "<init> 2041919334 loop 2379714486 cases 1747320803 guarded 3884177404" \
    "$(./dump checksum Shapes.class | xargs)"
check "an edit elsewhere in the class leaves a checksum as it is" \
    same "$(./dump checksum Shapes.class)" "$(./dump checksum moved/Shapes.class | grep -v ^more)"
check "another operand or constant changes it" same "loop guarded" \
    "$(./dump checksum changed/Shapes.class | grep -vxFf <(./dump checksum Shapes.class) | cut -d' ' -f1 | xargs)"

like_javap() {
    jimage extract --dir jdk --include 'regex:/java.base/java/(math|lang/invoke|util/regex)/[A-Za-z]*.class' \
        "$JAVA_HOME/lib/modules"
    local files
    mapfile -t files < <(find jdk -name '*.class')
    javap -c -p "${files[@]}" | sed -nE 's/^ +([0-9]+: [a-z][a-z0-9_]*).*/\U\1/p' >expected
    ./dump code "${files[@]}" | cmp expected
    (($(cut -d' ' -f2 expected | sort -u | wc -l) > 160))
}
check "instructions of the JDK's own classes are those that javap lists" like_javap

cuts() {
    ./dump cuts Shapes.class >messages
    same $(($(wc -c <Shapes.class) - 1)) "$(grep -cE 'not a class file|ends (in|after)|is cut short' messages)"
}
check "a file that is cut at any byte is refused" cuts

# damaged OLD NEW MESSAGE: the bytes are given as to sed.
damaged() {
    LC_ALL=C sed -z "s/$1/$2/" Shapes.class >Damaged.class
    contains "$(./dump graph Damaged.class)" "$3"
}
check "an unknown tag is named" damaged '\x04Code\x01' '\x04Code\x02' "has the unknown tag 2"
check "a zero byte in a string is named" damaged needle 'nee\x00le' "holds a zero byte"
check "an unknown opcode is named" damaged '\x1a\x1b\x60' '\x1a\x1b\xfe' "unknown opcode 254 at offset 10"
check "a branch into an instruction is named" damaged '\xa7\xff\xf3' '\xa7\xff\xf5' "offset 4, within an instruction"
check "a branch out of the code is named" damaged '\xa7\xff\xf3' '\xa7\xff\x03' "leaves the code at offset 15"
check "running off the end is named" damaged '\xf3\x1a\xac' '\xf3\x1a\x1a' "leaves the code at offset 19"
check "an instruction that is cut short is named" damaged '\xf3\x1a\xac' '\xf3\x1a\x11' "the SIPUSH at offset 19"

trailing() {
    cat Shapes.class - <<<"ab" >Long.class
    same "3 bytes follow the end of the class" "$(./dump graph Long.class)"
}
check "bytes after the end are named" trailing
