#!/bin/bash
# The limits of a container, of the heap and of a mapped file.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=tests/jit/lib.bash
source "$TOP/tests/jit/lib.bash"

javac -d classes "$TOP/tests/emvm/java/Bounds.java" || exit
gcc -D_GNU_SOURCE -shared -fPIC -o container.so "$TOP/tests/emvm/container.c" || exit
CORES=$(nproc)

# container GROUPS [FILE=TEXT]...: the lines of /proc/self/cgroup, and the files in /sys/fs/cgroup.
container() {
    local file
    rm -rf proc sys
    install -D /dev/stdin proc/self/cgroup <<<"$1"
    for file in "${@:2}"; do
        install -D /dev/stdin "sys/fs/cgroup/${file%%=*}" <<<"${file#*=}"
    done
}

# sees "MEGABYTES PROCESSORS" [OPTION]...
sees() {
    same "$1" "$(LD_PRELOAD=$TMP/container.so emvm "${@:2}" -cp classes Bounds machine 2>&1)"
}

version_2() {
    container 0::/ memory.max=$((1 << 30)) "cpu.max=50000 100000"
    sees "256 1"
    sees "768 1" -XX:MaxRAMPercentage=75.0
    sees "100 7" -XX:MaxRAMPercentage=75 -XX:MaxHeapSize=100m -XX:ActiveProcessorCount=7
    sees "90 1" -XX:MaxHeapSize=100m -Xmx90m -XX:ActiveProcessorCount=-1
    _JAVA_OPTIONS=-Xmx80m sees "80 1" -Xmx90m
    sees "90 $CORES" -Xmx90m -XX:-UseContainerSupport
    container 0::/ memory.max=$((128 << 20)) "cpu.max=max 100000"
    sees "64 $CORES"
}
check "a container's memory and processors, and the flags that overrule them" version_2

parent_group() {
    container 0::/pod/own pod/own/memory.max=max pod/memory.max=$((1 << 30)) \
        "pod/own/cpu.max=900000000 100000" "pod/cpu.max=100000 100000"
    sees "256 1"
}
check "the limits of a parent group" parent_group

version_1() {
    container $'5:cpuset:/other\n4:memory:/docker/1a\n3:cpu,cpuacct:/docker/1a' memory/memory.limit_in_bytes=$((1 << 30)) \
        cpu/cpu.cfs_quota_us=30000 cpu/cpu.cfs_period_us=100000
    sees "256 1"
    container $'4:memory:/\n3:cpu:/' memory/memory.limit_in_bytes=9223372036854771712 cpu/cpu.cfs_quota_us=-1 \
        cpu/cpu.cfs_period_us=100000
    sees "$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE) / 4 >> 20)) $CORES"
}
check "version 1 of cgroups, with limits and without" version_1

exits_when_full() {
    fails 3 "Terminating due to java.lang.OutOfMemoryError" run -Xmx32m -XX:+ExitOnOutOfMemoryError Bounds fill
    emprof stats "$PROFILE"
    same caught "$(run -Xmx32m -XX:+ExitOnOutOfMemoryError -XX:-ExitOnOutOfMemoryError Bounds fill)"
}
check "-XX:+ExitOnOutOfMemoryError ends the run, and saves the profile" exits_when_full

interning_ends() {
    local collections
    GC_PRINT_STATS=1 GC_LOG_FILE=collector.log fails 3 Terminating run -Xmx32m -XX:+ExitOnOutOfMemoryError Bounds intern
    collections=$(grep -c '^Complete collection' collector.log)
    ((collections < 200))
}
check "weak pointers that fill the heap bring few collections" interning_ends

check "an array far larger than the heap fails with no collection" same "cleared 0" "$(run -Xmx256m Bounds huge)"

access_is_optimized() {
    history_has VarHandleByteArrayAsInts\$ByteBufferHandle.compareAndSet "compiled by optimizer"
}

cut_file() {
    same "0 16 0" "$(run -Xint Bounds mapped 1)"
    eventually "0 16 0" access_is_optimized 500 -Xem:server Bounds mapped
}
check "a mapped file that has been cut short throws InternalError, in each tier" cut_file
