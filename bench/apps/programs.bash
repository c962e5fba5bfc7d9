# shellcheck shell=bash disable=SC2034
# Third-party programs from Debian, for benchmarks and tests. Each prints the same in every run.
#
#   prepare_apps FOLDER [NAME]...  compiles the drivers of these programs, or of APPS, and unpacks their
#                                  input there. The programs write only in FOLDER/tmp.
#   choose_app NAME SIZE           sets the array APP to the JVM's arguments. The sizes short, medium and
#                                  long take HotSpot about 0.5 s, 3 s and 15 s; quick is for tests. Starting
#                                  alone takes javac, ecj, Clojure and Maven longer than 0.5 s.
#   fork_with COMMAND...           names the VM for the JVMs that a program starts. Maven needs it.
#   drop_too_new                   moves from APPS to TOO_NEW the programs that need a newer JDK than that
#                                  of `java`, as Debian 13's ecj and Clojure do on JDK 17.

APPS=(javac ecj h2 rhino clojure lucene jackson xalan xz asm)
# These are for comparing settings of HotSpot, and need `scripts/packages hotspot`.
HOTSPOT_APPS=(maven math3 re2j jsoup bcprov)
MAVEN_REPOSITORY=/usr/share/maven-repo
APPS_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Debian names some jars only with their version.
jars() {
    local name
    for name; do compgen -G "/usr/share/java/$name.jar"; done | paste -sd :
}

declare -gA APP_JARS=(
    # From Debian 13 on, ecj has a jar of its own.
    [ecj]=$(jars eclipse-jdt-core-compiler-batch | grep . || jars eclipse-jdt-core)
    [h2]=$(jars h2)
    [rhino]=$(jars js)
    [clojure]=$(jars 'clojure-1.[0-9][0-9]')
    [lucene]=$(jars lucene-{core,analyzers-common,queryparser}'-8*')
    [jackson]=$(jars jackson-{core,databind,annotations})
    [xalan]=$(jars xalan2 serializer xercesImpl)
    [xz]=$(jars xz)
    [asm]=$(jars asm-all)
    [math3]=/usr/share/java/commons-math3.jar
    [re2j]=/usr/share/java/re2j.jar
    [jsoup]=/usr/share/java/jsoup.jar
    [bcprov]=/usr/share/java/bcprov.jar
    [maven]=/usr/share/java/plexus-classworlds.jar
)

# Each program's arguments at the four sizes. The compilers and Maven get parts of JavaFX's sources.
declare -gA APP_SIZES=(
    [javac]='1 events|1 pair|3 events logging|5 base'
    [ecj]='1 events|1 pair|4 events logging|9 base'
    [h2]='60|20|14000|115000'
    [rhino]='5|5|2200|32000'
    [clojure]='5|1|450|10000'
    [lucene]='60 21|10 3|5000 500|40000 3000'
    [jackson]='20|10|6000|80000'
    [xalan]='1|1|200|3500'
    [xz]='1|1|21|150'
    [asm]='20|120|1100|27000'
    [maven]='1 pair|1 pair|5000 events|100000 base'
    [math3]='1|12|700|4200'
    [re2j]='50|1200|28000|150000'
    [jsoup]='1|8|1200|10000'
    [bcprov]='1|20|450|2100'
)

drop_too_new() {
    local name answer
    local -A start=([ecj]='org.eclipse.jdt.internal.compiler.batch.Main -version' [clojure]='clojure.main -e nil')
    TOO_NEW=()
    for name in ecj clojure; do
        # shellcheck disable=SC2086 # a class and its arguments
        answer=$(java -cp "${APP_JARS[$name]}" ${start[$name]} 2>&1 || true)
        [[ $answer =~ UnsupportedClassVersionError|ClassNotFoundException:\ java\. ]] || continue
        TOO_NEW+=("$name")
        read -ra APPS <<<"${APPS[*]/$name/}"
    done
    ((${#TOO_NEW[@]} == 0)) || echo "These need a newer JDK, and are left out: ${TOO_NEW[*]}." >&2
}

prepare_apps() {
    local names=("${@:2}") name drivers=() path=
    ((${#names[@]})) || names=("${APPS[@]}")
    APPS_FOLDER=$1
    mkdir -p "$1"/{classes,sources,tmp,fork/bin}
    for name in "${names[@]}"; do
        [[ -f $APPS_SOURCE/${name^}.java ]] || continue
        drivers+=("$APPS_SOURCE/${name^}.java")
        path+=${APP_JARS[$name]:+:${APP_JARS[$name]}}
    done
    if ((${#drivers[@]})); then
        javac -J-XX:TieredStopAtLevel=1 -cp "$1/classes$path" -d "$1/classes" "${drivers[@]}" \
            "$APPS_SOURCE"/{Checksum,Compilation,Words}.java || return
    fi
    if [[ " ${names[*]} " =~ \ (javac|ecj|maven)\  ]]; then
        (cd "$1/sources" && jar -xf /usr/share/openjfx/lib/src.zip javafx.base && rm javafx.base/module-info.java)
    fi
}

# The fork starts in this folder, since the command may hold relative paths. Debian's Surefire goes on
# only once a write to the fork has failed, and its next ping may be 10 s away. So the script repeats
# the fork's farewell after the fork is gone, and Surefire's answer is that write.
fork_with() {
    cat >"$APPS_FOLDER/fork/bin/java" <<END
#!/bin/bash
cd ${PWD@Q} && ${*@Q} "\$@" || exit
for _ in {1..5}; do sleep 0.01 && echo 'Z,0,BYE!'; done <&- 2>&- &
END
    chmod +x "$APPS_FOLDER/fork/bin/java"
}

# add_maven ROUNDS PROFILE: adds to APP what `mvn test` gives its JVM, with the plugins that Debian has.
add_maven() {
    local home=/usr/share/maven project=$APPS_SOURCE/maven plugin version
    APP+=("-Dclassworlds.conf=$home/bin/m2.conf" "-Dmaven.home=$home" "-Duser.home=$APPS_FOLDER/tmp"
        "-Dlibrary.jansi.path=$home/lib/jansi-native" "-Dmaven.multiModuleProjectDirectory=$project"
        org.codehaus.plexus.classworlds.launcher.Launcher --offline --batch-mode --quiet -f "$project/pom.xml"
        "-Dmaven.repo.local=$MAVEN_REPOSITORY" "-Dapps=$APPS_FOLDER" "-Drounds=$1" -P "$2" test)
    for plugin in resources compiler surefire; do
        version=$(printf '%s\n' "$MAVEN_REPOSITORY/org/apache/maven/plugins/maven-$plugin-plugin"/[0-9]* | sort -V | tail -n 1)
        APP+=("-D$plugin.version=${version##*/}")
    done
}

# Adds a part of JavaFX to APP.
add_sources() {
    local base=$APPS_FOLDER/sources/javafx.base
    case $1 in
    logging) APP+=("$base"/com/sun/javafx/{logging,reflect}) ;;
    events) APP+=("$base"/{{com/sun/,}javafx/event,javafx/beans/NamedArg.java}) ;;
    pair) APP+=("$base"/javafx/{util/Pair,beans/NamedArg}.java) ;;
    base) APP+=("$base") ;;
    esac
}

choose_app() {
    local -A column=([quick]=1 [short]=2 [medium]=3 [long]=4)
    local size part
    read -ra size < <(cut -d '|' -f "${column[$2]}" <<<"${APP_SIZES[$1]}")
    APP=("-Djava.io.tmpdir=$APPS_FOLDER/tmp" -cp "$APPS_FOLDER/classes${APP_JARS[$1]:+:${APP_JARS[$1]}}")
    case $1 in
    javac | ecj)
        APP+=("apps.${1^}" "${size[0]}")
        for part in "${size[@]:1}"; do add_sources "$part"; done
        ;;
    rhino) APP+=(org.mozilla.javascript.tools.shell.Main -version 200 "$APPS_SOURCE/rhino.js" "${size[@]}") ;;
    clojure) APP+=(clojure.main "$APPS_SOURCE/clojure.clj" "${size[@]}") ;;
    maven) add_maven "${size[@]}" ;;
    xalan) APP+=(apps.Xalan "$APPS_SOURCE/xalan.xsl" "${size[@]}") ;;
    asm) APP+=(apps.Asm "${APP_JARS[ecj]}" "${size[@]}") ;;
    *) APP+=("apps.${1^}" "${size[@]}") ;;
    esac
}
