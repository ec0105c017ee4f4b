#!/bin/bash
# Runs ObjFW's own tests on its runtime and on this one, and compares the results.
# Usage: test-objfw.sh PREFIX TREE
# TREE is ObjFW's source tree, built with --disable-sockets.
set -euo pipefail
prefix=$(realpath "$1") tree=$(realpath "${2:?give the path of a built ObjFW tree}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
for library in "$tree"/src/{libobjfw,runtime/libobjfwrt,hid/libobjfwhid}.so; do
  ln -s "$library" "$work/$(objdump -p "$library" | awk '$1 == "SONAME" { print $2 }')"
done
cd "$tree/tests"

# ObjFW's runtime gives an overriding method another selector, so a few tests run twice there.
results() { LD_LIBRARY_PATH=$work unshare --net --map-root-user "$@" </dev/null | grep '^-\[.*\]: ' | sort -u; }

results ./tests >"$work/expected"
results env "LD_LIBRARY_PATH=$prefix/lib/libobjc-rs/objfw:$work" ./tests | diff "$work/expected" -
results "$prefix/bin/objc-run" ./tests | diff "$work/expected" -
echo "$(grep -c ': ok$' "$work/expected") tests pass on ObjFW's runtime, through the link, and under objc-run."
