#!/bin/bash
# The archives link beside another Rust static library, in either order, and each side's copy of
# Rust's standard library still allocates and unwinds.
# test-needs: native
set -euo pipefail
parts=$(dirname "$0")/parts
read -ra clang <<<"${CLANG:?}"
read -ra ours < <(pkg-config --libs libobjc-nsobject-static)
read -ra cflags < <(pkg-config --cflags libobjc)

rustc --edition 2024 --crate-type staticlib "$parts/neighbour.rs" -o libneighbour.a 2>rustc.log ||
  { cat rustc.log >&2; exit 1; }
"${clang[@]}" -fobjc-runtime=gnustep-2.0 -fobjc-arc -Wall -Wextra -Werror "-I$ROOT/clang-fixtures/support" \
  "${cflags[@]}" -c "$parts/beside-rust.m" -o program.o
"${clang[@]}" program.o libneighbour.a "${ours[@]}" -o theirs-first
"${clang[@]}" program.o "${ours[@]}" libneighbour.a -o ours-first
./theirs-first
./ours-first
