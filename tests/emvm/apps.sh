#!/bin/bash
# Third-party programs print the same in emvm as in java. Each runs under two of the four configurations,
# or with ALL_CONFIGURATIONS=1 under all. Arguments name the programs to run.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
file_needs_emvm
# shellcheck source=bench/apps/programs.bash
source "$TOP/bench/apps/programs.bash"

CONFIGURATIONS=(server client interpreter low)
LOW=(-Xem:server -XX:{warmth,edges}.{entry,backedge}Threshold=20)
JUNIT=$(jars junit4 hamcrest)
TOMCAT=$(jars tomcat10-embed-core jakarta-annotation-api)
programs=("$@")
(($#)) || programs=(javac ecj h2 rhino clojure lucene jackson junit tomcat)

drop_too_new
prepare_apps "$TMP" || exit
mkdir -p webapp/WEB-INF/lib
cp /usr/share/java/{xz,jackson-core}.jar webapp/WEB-INF/lib
javac -cp "$JUNIT:$TOMCAT" -d classes "$TOP"/tests/emvm/apps/*.java || exit
javac -cp "$TOMCAT:webapp/WEB-INF/lib/*" -d webapp/WEB-INF/classes "$TOP"/tests/emvm/apps/webapp/*.java || exit

# run PROGRAM VM...
run() {
    case $1 in
    junit) APP=(-cp "classes:$JUNIT" apps.Units) ;;
    tomcat) APP=(-cp "classes:$TOMCAT" apps.Redeploy "$TMP/webapp" "${REDEPLOYS:-20}") ;;
    *) choose_app "$1" quick ;;
    esac
    timeout 300 "${@:2}" "-Djava.io.tmpdir=$TMP/tmp" "${APP[@]}" </dev/null 2>&1 || echo "exit $?"
}

figure() {
    emprof stats run.emprof | sed -n "s/^$1=//p"
}

# agrees PROGRAM CONFIGURATION
agrees() {
    local options=("-Xem:$2")
    [[ $2 != low ]] || options=("${LOW[@]}")
    [[ -f $1.expected ]] || run "$1" java >"$1.expected"
    finds_nothing -B 20 '^exit ' "$1.expected"
    same "$(<"$1.expected")" "$(run "$1" emvm "${options[@]}" -XX:em.profile.out=run.emprof)"
    same 0 "$(figure compiles_failed)"
    [[ $2 != low ]] || (($(figure recompiled) > 0))
}

# Under `counting` a method has one profile, however long it runs. Tomcat's own timers reach a few more
# methods in a longer run, but far fewer than one deployment has.
redeploys_leave_no_profiles() {
    local counting=(emvm -Xem:counting -XX:em.profile.out=run.emprof) before after deployment
    contains "$(REDEPLOYS=1 run tomcat "${counting[@]}")" "round 1 request 2"
    before=$(figure profiles_live)
    contains "$(REDEPLOYS=21 run tomcat "${counting[@]}")" "round 21 request 2"
    after=$(figure profiles_live)
    deployment=$(($(figure profiles_purged) / 22))
    echo "profiles_live went from $before to $after; a deployment has $deployment"
    ((deployment > 200 && after - before < deployment))
}

turn=0
for program in "${programs[@]}"; do
    for i in "${!CONFIGURATIONS[@]}"; do
        [[ ${ALL_CONFIGURATIONS:-} ]] || ((i % 2 == turn % 2)) || continue
        name="$program agrees with java: ${CONFIGURATIONS[i]}"
        if [[ " ${TOO_NEW[*]} " == *" $program "* ]]; then
            skip "$name" "this version of it needs a newer JDK than 17"
        else
            check "$name" agrees "$program" "${CONFIGURATIONS[i]}"
        fi
    done
    turn=$((turn + 1))
    [[ $program != tomcat ]] ||
        check "after 20 redeploys, profiles_live is back where it began" redeploys_leave_no_profiles
done
