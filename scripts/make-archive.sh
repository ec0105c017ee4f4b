#!/bin/bash
# Turns the archive that cargo built into the one that is installed: a single object in which only the
# listed names are global, so that it links beside other Rust libraries.
# Usage: make-archive.sh OUTPUT ARCHIVE EXPORTS [FLAG FOR LD ...]
# CROSS is the prefix of the target's binutils.
set -euo pipefail
output=$1 archive=$2 exports=$3
cross=${CROSS:-}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
object=$work/$(basename "$output" .a).o

sed 's/^/--require-defined=/' "$exports" >"$work/roots"
# Nothing refers to a constructor, so the crate's own objects are named outright.
mapfile -t members < <(ar t "$archive" | grep '^objc')
ar x --output "$work" "$archive" "${members[@]}"
"${cross}ld" -r --gc-sections --force-group-allocation --strip-debug -z noexecstack \
  "@$work/roots" "${@:4}" "${members[@]/#/$work/}" "$archive" -o "$object"
# Imports of the code that was dropped would draw glibc's warnings in a static link.
readelf --wide --syms "$object" | awk '$7 == "UND" && $8 { print $8 }' >"$work/imports"
sed 's/^/--keep-global-symbol=/' "$exports" >"$work/globals"
"${cross}objcopy" "@$work/globals" "--strip-unneeded-symbols=$work/imports" -R .llvmbc -R .llvmcmd "$object"
mkdir -p "$(dirname "$output")"
rm -f "$output"
"${cross}ar" rcsD "$output" "$object"
