# shellcheck shell=bash disable=SC2034
# Third-party programs from Debian, for benchmarks and tests. Each prints the same in every run.
#
#   prepare_apps FOLDER    compiles the drivers and unpacks their input there. The programs write only
#                          in FOLDER/tmp.
#   choose_app NAME SIZE   sets the array APP to the JVM's arguments. The sizes short, medium and long
#                          take HotSpot about 0.5 s, 3 s and 15 s; quick is for tests. Starting
#                          alone takes javac, ecj and Clojure longer than 0.5 s.

APPS=(javac ecj h2 rhino clojure lucene jackson xalan xz asm)
APPS_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Debian names some jars only with their version.
jars() {
    local name
    for name; do compgen -G "/usr/share/java/$name.jar"; done | paste -sd :
}

declare -gA APP_JARS=(
    [ecj]=$(jars eclipse-jdt-core)
    [h2]=$(jars h2)
    [rhino]=$(jars js)
    [clojure]=$(jars 'clojure-1.[0-9][0-9]')
    [lucene]=$(jars lucene-{core,analyzers-common,queryparser}'-8*')
    [jackson]=$(jars jackson-{core,databind,annotations})
    [xalan]=$(jars xalan2 serializer xercesImpl)
    [xz]=$(jars xz)
    [asm]=$(jars asm-all)
)

# Each program's arguments at the four sizes. The compilers get parts of JavaFX's sources.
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
)

prepare_apps() {
    APPS_FOLDER=$1
    mkdir -p "$1"/{classes,sources,tmp}
    javac -cp "$(IFS=: && echo "${APP_JARS[*]}")" -d "$1/classes" "$APPS_SOURCE"/*.java &&
        (cd "$1/sources" && jar -xf /usr/share/openjfx/lib/src.zip javafx.base)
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
    xalan) APP+=(apps.Xalan "$APPS_SOURCE/xalan.xsl" "${size[@]}") ;;
    asm) APP+=(apps.Asm "${APP_JARS[ecj]}" "${size[@]}") ;;
    *) APP+=("apps.${1^}" "${size[@]}") ;;
    esac
}
