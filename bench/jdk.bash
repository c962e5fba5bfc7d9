# shellcheck shell=bash
# Sourced by the suites that run Java, after they set `top`. It puts the build's programs on the PATH, and
# those of a JDK, whose home is $jdk: emvm's, so that every VM has the same class library, or else the agent's.
emvm_jdk=$(sed -n 's/^EMVM_JAVA_HOME = //p' "${top:?}/build/obj/Makefile")
jdk=${emvm_jdk:-$(sed -n 's/^JAVA_HOME = //p' "$top/build/obj/Makefile")}
PATH=$top/build/bin:$jdk/bin:$PATH

# Ends the suite, and says what to do, if the build had no JDK for emvm.
need_emvm() {
    [[ -z $emvm_jdk ]] || return 0
    "$top/scripts/jdk17" >/dev/null && echo "emvm is not built: run scripts/build." >&2
    exit 1
}
