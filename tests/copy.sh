# shellcheck shell=bash
# For tests that build on their own: they work on a copy of the source, and leave build/ alone.

copy_source() {
    mkdir -p "$1"
    tar -C "$TOP" --exclude=./build --exclude=./.git --exclude=./autom4te.cache -cf - . | tar -C "$1" -xf -
}
