#!/bin/bash
# callers, the call graph for callgrind, and totals by class and package.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

javac -J-XX:TieredStopAtLevel=1 -g -d classes "$TOP/tests/emprof/java/Zoo.java" || exit
emprof record -o zoo.emprof -- java -cp classes Zoo || exit

# arcs callers|callees METHOD [FILE]: the calls, kind, line and other method of each.
arcs() {
    emprof callers --format json -n 0 "${3:-zoo.emprof}" "$2" |
        jq -r ".methods[0].$1[] | \"\(.calls) \(.kind) \(.line) \(.method | sub(\"[(].*\"; \"\"))\""
}

direct() {
    same "$(lines "7 exact 22 Zoo.main" "1 exact 14 Zoo.down")" "$(arcs callers leaf)"
    same "$(lines "5 exact 14 Zoo.down" "1 exact 14 Zoo.leaf")" "$(arcs callees down)"
    same "3 exact 25 Zoo.main" "$(arcs callers Base.id)"
    same "1 estimate 17 java/lang/Integer.parseInt" "$(arcs callees Zoo.fail)"
    contains "$(emprof callers zoo.emprof leaf)" "1         (the VM, reflection"
}
check "direct and inherited calls are exact, and one after a throw is not made" direct

cat >Leaky.java <<'JAVA'
public class Leaky {
    static void risky(int i) { if (i % 5 == 0) throw new IllegalStateException(); }
    static void inLoop() { }
    static void atEnd() { }
    static void sure() { }
    static void last(int i) { risky(i); atEnd(); Thread.yield(); }
    static void calm() { sure(); Thread.yield(); }
    public static void main(String[] args) {
        for (int i = 0; i < 100; i++) {
            try { risky(i); inLoop(); } catch (IllegalStateException e) { inLoop(); }
            try { last(i); } catch (IllegalStateException e) { calm(); }
        }
    }
}
JAVA
javac -J-XX:TieredStopAtLevel=1 --release 17 -d leaky Leaky.java

# in_leaky COMMAND...
in_leaky() {
    "$@" -cp leaky Leaky
    same "$(lines "80 estimate 10 Leaky.main" "20 exact 10 Leaky.main")" "$(arcs callers inLoop leaky.emprof)"
    same "80 estimate 6 Leaky.last" "$(arcs callers atEnd leaky.emprof)"
    same "$(lines "100 exact 6 Leaky.last" "100 exact 10 Leaky.main")" "$(arcs callers risky leaky.emprof)"
    same "$(lines "20 exact 7 Leaky.sure" "20 exact 7 java/lang/Thread.yield")" "$(arcs callees calm leaky.emprof)"
}

after_throw() {
    in_leaky emprof record -o leaky.emprof -- java
    contains "$(arcs callees Leaky.last leaky.emprof)" "estimate 6 java/lang/Thread.yield"
}
check "a call that an exception sometimes prevents is an estimate, within its callee's count" after_throw
if_emvm check "so it is in emvm" in_leaky emvm -Xem:counting -XX:em.profile.out=leaky.emprof

virtual() {
    same "30 estimate 27 Zoo.main" "$(arcs callers Base.legs)"
    same "10 estimate 27 Zoo.main" "$(arcs callers Hen.legs)"
    same "1 exact 28 Zoo.main" "$(arcs callers Stranger.legs)"
    same "1 exact 33 Zoo.main" "$(arcs callers Stranger.size)"
    contains "$(arcs callees Zoo.main)" "6 exact 32 java/util/List.size"
    same "$(lines "9 estimate 30 Zoo.main" "1 lambda 29 Zoo.main")" "$(arcs callers lambda)"
    contains "$(emprof callers zoo.emprof Hen.legs)" "~ An estimate"
    lacks "$(emprof callers zoo.emprof leaf)" "estimate"
}
check "virtual calls are shared among the classes that fit, and marked as estimates" virtual

in_emvm() {
    sed '/getDeclaredMethod/s/.*//' "$TOP/tests/emprof/java/Zoo.java" >Zoo.java
    javac -J-XX:TieredStopAtLevel=1 --release 17 -g -d plain Zoo.java
    emvm -Xem:counting -XX:em.profile.out=vm.emprof -cp plain Zoo
    same "30 estimate 27 Zoo.main" "$(arcs callers Base.legs vm.emprof)"
}
if_emvm check "emvm's profiles have callers" in_emvm

other_profiles() {
    emprof merge -o twice.emprof zoo.emprof zoo.emprof
    same "6 exact 25 Zoo.main" "$(arcs callers Base.id twice.emprof)"
    fails 1 "has no call sites" emprof callers "$TOP/tests/library/version-1.emprof" m0
}
check "merged profiles have callers, and an old one says that it has none" other_profiles

call_graph() {
    emprof export --format callgrind -o zoo.callgrind zoo.emprof
    local text total leaf
    text=$(callgrind_annotate --auto=no --inclusive=yes --tree=caller --threshold=100 --show-percs=no zoo.callgrind 2>&1 | tr -s ' ')
    lacks "$text" WARNING
    contains "$text" "< Zoo.java:Zoo.main([Ljava/lang/String;)V (7x)"
    # All but the one reflective call of leaf, of 2 opcodes, is below main.
    total=$(emprof top --format json zoo.emprof | jq .opcodes) leaf=2
    same $((total - leaf)) "$(awk '/\* .*Zoo.main/ { gsub(",", ""); print $1 }' <<<"$text")"
}
check "callgrind has the calls, and main's inclusive cost is all that it led to" call_graph

totals() {
    ./mockvm -XX:main.filter=-b/C.off groups.emprof a/A one 10 a/A two 20 a/B m 5 b/C m 14 b/C off 9 Top m 1
    same "$(lines class,calls,opcodes,share,cumulative,methods,counts a/A,30,2970,60.0000,60.0000,2,complete \
        b/C,14,1386,28.0000,88.0000,2,partial)" "$(emprof top --by class --format csv -n 2 groups.emprof)"
    same '[["a",3465,3],["b",1386,2],["(no package)",99,1]]' \
        "$(emprof top --by package --format json groups.emprof | jq -c '[.packages[] | [.package, .opcodes, .methods]]')"
    contains "$(emprof top --by package --min 100 groups.emprof | tr -s ' ')" "28.0% 98.0% 1,386 14 2 partial b"$'\n'none
    contains "$(emprof top --by class --format csv hostile.emprof)" $'\n'"'=1+1,"
    fails 2 "choose method, class or package" emprof top --by file groups.emprof
}
check "top adds up classes and packages, and marks one that has an uncounted method" totals
