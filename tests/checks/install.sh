#!/bin/bash
# From a source tree to a tarball, and from that to an installation that stands alone.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/copy.sh
source "$TOP/tests/copy.sh"
prefix=$TMP/prefix
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig

distcheck() {
    copy_source source
    cd source
    ./configure
    make distcheck DISTCHECK_CONFIGURE_FLAGS='--disable-static CFLAGS=-O0'
    mv libem-*.tar.gz ../libem.tar.gz
}
check "make distcheck passes" distcheck

install_from_tarball() {
    mkdir unpacked
    tar -C unpacked --strip-components=1 -xf libem.tar.gz
    (cd unpacked && ./configure --prefix="$prefix" --enable-werror && make && make install)
    rm -rf source unpacked
}
check "the tarball builds with strict warnings as errors, and installs" install_from_tarball

installed_programs_work() {
    javac --release 17 -d classes "$TOP/bench/java/"*.java
    local name expected
    name=$(java -cp classes Harness list | head -n 1)
    expected=$(java -cp classes Harness "$name" run 300)
    same "$expected" "$("$prefix/bin/emprof" record -o jdk.emprof -- java -cp classes Harness "$name" run 300)"
    contains "$("$prefix/bin/emprof" top -n 0 jdk.emprof)" Harness.main
    contains "$("$prefix/bin/emprof" export --format html jdk.emprof)" '</html>'
    "$prefix/bin/emprof" check "$prefix/share/libem/server.emconf"
    ls "$prefix/share/man/man1/emprof.1" "$prefix/share/doc/libem/embedding.md"
}
check "emprof and the agent work with the source deleted" installed_programs_work

installed_emvm_works() {
    local name
    name=$(java -cp classes Harness list | head -n 1)
    same "$(java -cp classes Harness "$name" run 300)" \
        "$("$prefix/bin/emvm" -XX:em.profile.out=vm.emprof -cp classes Harness "$name" run 300)"
    "$prefix/bin/emprof" stats vm.emprof | grep '^recompiled=[1-9]'
    contains "$("$prefix/bin/emprof" export --format html vm.emprof)" '</html>'
    ls "$prefix/share/man/man1/emvm.1"
}
if_emvm check "so do emvm and its compilers" installed_emvm_works

moved_prefix_works() {
    mv "$prefix" moved
    trap 'mv moved "$prefix"' EXIT
    moved/bin/emprof record -o moved.emprof -- java -cp classes Harness list
    contains "$(moved/bin/emprof top -n 0 moved.emprof)" Harness.main
}
check "emprof and the agent work after the prefix has moved" moved_prefix_works

example_works() {
    local flags
    read -ra flags <<<"$(pkg-config --cflags --libs ${3:+"$3"} libem)"
    [[ -z ${3:-} ]] || flags+=(-static)
    "$1" -x "$2" -Wall -Wextra -Werror "$TOP/examples/embed.c" -o embed "${flags[@]}"
    [[ -n ${3:-} ]] || export LD_LIBRARY_PATH=$prefix/lib
    same "busy(1000) = 499500
busy: recompiled by OPTIMISING, the last step
in a child, idle: recompiled by OPTIMISING, the last step
idle: cold: 412 of 10,000 entries, below the threshold
busy: cold: 1 of 10,000 entries, below the threshold
released the module" "$(./embed)"
}
check "the example works as C, shared" example_works gcc c
check "the example works as C, static" example_works gcc c --static
check "the example works as C++, shared" example_works g++ c++
check "the example works as C++, static" example_works g++ c++ --static

each_header_stands_alone() {
    for header in "$prefix"/include/em/*.h; do
        gcc -std=c99 -pedantic-errors -Wall -Werror -fsyntax-only -I"$prefix/include" -x c "$header"
        g++ -std=c++11 -pedantic-errors -Wall -Werror -fsyntax-only -I"$prefix/include" -x c++ "$header"
    done
}
check "each public header compiles alone, as C99 and C++11" each_header_stands_alone
