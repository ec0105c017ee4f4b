#!/bin/bash
# Debian's Foundation allocates and counts its own objects. Whatever the runtime does with one must
# leave the retain counts as they are on GCC's runtime, whether ours is swapped in or preloaded.
# test-needs: native
# test-case: gcc
# test-case: clang
set -euo pipefail
if [[ ! -e /usr/include/GNUstep/Foundation/Foundation.h ]]; then
  echo "libgnustep-base-dev is not installed"
  exit 77
fi
# GCC's headers come first. They lack only the one for blocks.
read -ra compiler <<<"$CLANG -fobjc-runtime=gcc -fblocks -idirafter $(gcc -print-file-name=include) -idirafter ."
mkdir objc
: >objc/blocks_runtime.h
# gcc finds an unused parameter in each setter that it synthesizes.
[[ $1 == clang ]] || compiler=(gcc -std=gnu11 -Wno-unused-parameter)
"${compiler[@]}" -Wall -Wextra -Werror -fexceptions -fobjc-exceptions -DGNUSTEP -isystem /usr/include/GNUstep \
  -fconstant-string-class=NSConstantString -I"$ROOT/clang-fixtures/support" \
  "$ROOT/clang-fixtures/foundation/parts/counts.m" -lgnustep-base -lobjc -o program

./program >expected
[[ -s expected ]]
LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc ./program ours | diff expected -
LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6 ./program ours | diff expected -
