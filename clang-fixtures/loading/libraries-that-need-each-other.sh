#!/bin/bash
# Registering a library starts no other library early, and keeps it mapped: at start-up, after dlclose,
# and after the thread that opened it has ended.
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"
read -ra flags < <(pkg-config --cflags --libs libobjc)
source=$(dirname "$0")/parts/mutual.m

build() {
  "${clang[@]}" "-fobjc-runtime=$abi" -Wall -Wextra -Werror -fPIC "-I$ROOT/clang-fixtures/support" "$source" \
    "-Wl,--no-as-needed,-rpath,$PWD,-L$PWD" "$@" "${flags[@]}"
}

for abi in gnustep-2.0 gnustep-1.9 macosx-10.15; do
  build -DLEFT -shared -o libleft.so
  build -DRIGHT -shared -lleft -o libright.so
  build -DLEFT -shared -lright -o both-ways.so
  mv both-ways.so libleft.so
  build -DTOP -shared -lleft -lright -o libtop.so
  build -lleft -lright -o linked
  build -o opens
  "${emulator[@]}" ./linked
  "${emulator[@]}" ./opens main-thread
  "${emulator[@]}" ./opens other-thread
done
