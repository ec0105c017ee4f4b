#!/bin/bash
# Builds a release, and records as text in verify/releases/NAME what its users depend on. The tests
# in clang-fixtures/releases hold every later build to each record.
# Usage: record-release.sh NAME CHECKOUT
set -euo pipefail
export LC_ALL=C
scripts=$(dirname "$(realpath "$0")")

fail() {
  echo "record-release: $*" >&2
  exit 1
}

(($# == 2)) || fail "usage: record-release.sh NAME CHECKOUT"
[[ $1 =~ ^[[:alnum:]][[:alnum:]._-]*$ ]] || fail "a name holds only letters, digits, '.', '_' and '-': $1"
[[ -f $2/Makefile ]] || fail "$2 has no Makefile"
destination=$scripts/../verify/releases/$1
[[ ! -e $destination ]] || fail "$1 is already recorded"
checkout=$(realpath "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
record=$work/record

make -C "$checkout" install ARCH=x86_64 PREFIX="$work/prefix"
mkdir -p "$record/prefix"
cd "$work/prefix"
find . ! -type d -printf '%P\n' | sort >"$record/paths.txt"
make -C "$checkout" --print-data-base --dry-run clean | sed -n 's/^\.PHONY: //p' | xargs -n 1 | sort -u \
  >"$record/make-targets.txt"

# What a compiler and a linker read. Text is copied, and each binary is recorded in place of itself.
cp --recursive --parents include lib/pkgconfig lib/libobjc-rs/*.ld "$record/prefix"
for library in lib/*.so.*; do
  "$scripts/describe-exports.sh" "$library" >"$record/prefix/$library.exports"
done
for object in lib/libobjc-rs/*.o; do
  source=$(git -C "$checkout" ls-files "*/$(basename "$object" .o).[cS]")
  [[ -f $checkout/$source ]] || fail "cannot tell which file is the source of $object"
  cp "$checkout/$source" "$record/prefix/lib/libobjc-rs"
done

mkdir -p "$(dirname "$destination")"
mv "$record" "$destination"
echo "Recorded verify/releases/$1"
