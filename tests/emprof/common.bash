# shellcheck shell=bash
# Sourced by emprof's tests, after lib.sh. It builds mockvm, and makes two profiles with it:
# demo.emprof, and hostile.emprof, whose class names are in $HOSTILE and are shown as in $SHOWN.
cc -std=c11 -pthread -D_GNU_SOURCE -I"$BUILD/include" "$TOP/tests/emprof/mockvm.c" -o mockvm \
    -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lem || exit

./mockvm -u demo.emprof demo/Loop sum 200 demo/Loop sumAll 50 demo/Other broken 150 \
    demo/Other idle 0 || exit

# Pairs of a name and how it is shown. The first emoji is in Java's modified UTF-8.
names=(
    '<img src=x onerror=alert(1)><!--<script>' '<img src=x onerror=alert(1)><!--<script>'
    'a</script>b' 'a</script>b'
    'say "hi", it'\''s\N&amp;' 'say "hi", it'\''s\N&amp;'
    $'two\nlines\r\e[31m' 'two\u000Alines\u000D\u001B[31m'
    '=1+1' '=1+1'
    '(1) @SCRIPT@ %s' '(1) @SCRIPT@ %s'
    $'java\xED\xA0\xBD\xED\xB8\x80' 'java😀'
    'plain𝄞漢字' 'plain𝄞漢字'
    $'stray\xFF\xC0\x80' 'stray\xFF\u0000'
)
HOSTILE=() SHOWN=() words=()
for ((i = 0; i < ${#names[@]}; i += 2)); do
    HOSTILE+=("${names[i]}")
    SHOWN+=("${names[i + 1]}.m()I")
    words+=("${names[i]}" m $((1000 - i)))
done
./mockvm -u hostile.emprof "${words[@]}" || exit

# timed.emprof, under the cost-benefit policy. The method with fewer opcodes has more time.
make_timed_profile() {
    local fleeting=() i
    for i in {1..100}; do fleeting+=("demo/Script$i" fleeting 1); done
    ./mockvm -XX:{em.policy=COST_BENEFIT,em.sample.period=0,opt.compileTime=2ms,opt.compileTimePerByte=0,opt.speed=4} \
        -XX:em.profile.keepUnloaded=0 -t timed.emprof \
        demo/Loop sum 200 demo/Loop sumAll 50 demo/Plugin cancelled 100 "${fleeting[@]}"
}

lines() {
    printf '%s\n' "$@"
}

# lacks TEXT PART
lacks() {
    [[ $1 != *"$2"* ]] && return
    printf 'did not expect: %s\nin: %s\n' "$2" "${1:0:3000}"
    return 1
}
