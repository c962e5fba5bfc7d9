#!/bin/bash
# What a release promises the next: the binary interface, and profiles that still open.
# libem-1.abi and version-1.emprof are of release 1.0.0, and never change.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
here=$TOP/tests/library
library=$BUILD/lib/libem.so

only_versioned_em_names_are_exported() {
    contains "$(readelf -d "$library")" 'soname: [libem.so.1]'
    nm -D --defined-only "$library" | finds_nothing -vE ' T em_[a-z_]+@@LIBEM_[0-9.]+$| A LIBEM_'
}
check "the library has its soname, and exports only versioned em_ names" only_versioned_em_names_are_exported

# abidiff lets any change pass in a struct that may grow, so a second look is for members that changed.
compare_abi() {
    local compare=(abidiff --leaf-changes-only --no-added-syms --no-architecture
        --suppressions "$here/private.abignore" "$1" "$library")
    "${compare[@]}" --suppressions "$here/growing.abignore" || return
    if { "${compare[@]}" || true; } | grep -E 'offset changed|member (deletion|change)'; then
        return 4
    fi
}
check "the binary interface is compatible with the first release's" compare_abi "$here/libem-1.abi"

a_changed_abi_is_noticed() {
    sed -E "s/(<enumerator name='EM_ERROR_STALE' value=')/\19/" "$here/libem-1.abi" >enum.abi
    fails 4 EM_ERROR_STALE compare_abi enum.abi
    sed "s/em_code_find/em_code_gone/g" "$here/libem-1.abi" >removed.abi
    fails 12 em_code_gone compare_abi removed.abi
    sed "0,/layout-offset-in-bits='64'/s//layout-offset-in-bits='32'/" "$here/libem-1.abi" >moved.abi
    fails 4 'offset changed' compare_abi moved.abi
    sed "/<class-decl name='em_step'/,/<.class-decl>/{/layout-offset-in-bits='448'/,/<.data-member>/d}" \
        "$here/libem-1.abi" | sed "/<class-decl name='em_step'/s/size-in-bits='512'/size-in-bits='448'/" >grown.abi
    fails 1 "name='osr'" diff "$here/libem-1.abi" grown.abi
    compare_abi grown.abi
}
check "a changed enum, a lost function or a moved member would fail; a struct may grow" a_changed_abi_is_noticed

version_1_opens_whole() {
    local profile=$here/version-1.emprof
    contains "$(emprof top --format csv "$profile")" 'demo/Mock.m0(I)I,100,9900,'
    contains "$(emprof why "$profile" m0)" 'recompiled by OPT'
    contains "$(emprof export --format inline-csv "$profile")" 'parse:'
    emprof merge -o copy.emprof "$profile"
    same "$(jq -cS 'select(.method or .stats)' "$profile")" "$(jq -cS 'select(.method or .stats)' copy.emprof)"
}
check "a profile of format version 1 opens, whole" version_1_opens_whole
