#!/bin/bash
# The -static packages give programs that start and need no library of ours, however they are linked.
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"

# Usage: build PACKAGE FLAG ...
build() {
  local flags
  read -ra flags < <(pkg-config --cflags --libs "$1")
  "${clang[@]}" -Wall -Wextra -Werror -fPIE "${@:2}" "${flags[@]}" -o program 2>link.log || { cat link.log >&2; exit 1; }
  [[ $(readelf --dynamic program) != *@(libobjc|RUNPATH|RPATH)* ]]
}

printf '#include <objc/runtime.h>\nint main(void) { return !objc_getClass(NAME); }\n' >by-name.c
for mode in -static-pie -static -pie; do
  build libobjc-static "$mode" by-name.c '-DNAME="Object"'
  "${emulator[@]}" ./program
  build libobjc-nsobject-static "$mode" by-name.c '-DNAME="NSObject"'
  "${emulator[@]}" ./program
done
for abi in gnustep-2.2 macosx-10.15; do
  build libobjc-nsobject-static -static-pie "-fobjc-runtime=$abi" -fobjc-arc -fblocks "$ROOT/examples/tour.m"
  "${emulator[@]}" ./program | diff "$(dirname "$0")/parts/tour.txt" -
done
