#!/bin/bash
# The web page, in headless Chromium. The tests themselves are in page.js.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/emprof/common.bash
source "$TOP/tests/emprof/common.bash"

# shellcheck source=tests/emprof/browser.bash
source "$TOP/tests/emprof/browser.bash"

# As an editor on Windows saves it, with a tab for the indent.
mkdir -p src/demo
printf '%s\r\n' $'\xEF\xBB\xBFpackage demo;' $'\tint sum() {' $'\tint s = 0;' \
    $'\tfor (int i = 0; i < 10; i++)' $'\t\ts += i; // </script>' $'\treturn s;' >src/demo/Loop.java
./mockvm empty.emprof
./mockvm -c 7 other.emprof demo/Loop sum 120
emprof merge -o merged.emprof demo.emprof other.emprof 2>/dev/null
make_timed_profile
printf '%s\n' "${SHOWN[@]}" >hostile.names

# Names, counts and a source line that are as long as a large program's.
long=org/example/container/beans/factory/annotation/AutowiredAnnotationBeanPostProcessor
mkdir -p "src/${long%/*}"
printf '%s\n' "package $(dirname $long | tr / .);" '' 'int s = 0;' 'for (int i = 0; i < 10; i++)' \
    "                s += ${long//\//.}.resolveDependency(descriptor, requestingBeanName);" 'return s;' >src/$long.java
words=("$long" postProcessMergedBeanDefinitionAndResolveFieldValues 900000000)
for i in {1..150}; do words+=("$long\$AutowiredFieldElement$i" "determineCandidateConstructors${long: -1 - i % 36}" $((90 - i / 2))); done
./mockvm -t long.emprof "${words[@]}" demo/Plugin fleeting 1

pages=()
for name in demo timed long merged hostile empty; do
    emprof export --format html --source src -o $name.html $name.emprof 2>/dev/null
    pages+=("$name.html" "$name")
done
in_browser "${pages[@]}"

stands_alone() {
    contains "$(cat demo.html)" "default-src 'none'"
    same "http://www.w3.org/2000/svg" "$(grep -oE 'https?://[^"]*|(src|href)=|url\(|@import' demo.html)"
    cmp demo.html <(emprof export --format html --source src demo.emprof)
}
check "the page refers to nothing outside itself, and is the same each time" stands_alone

one_unit() {
    finds_nothing -iE 'µ|μ|u00b5|u03bc|&micro' timed.html
}
check "the page has no micro sign, since the profile's own text says us" one_unit
