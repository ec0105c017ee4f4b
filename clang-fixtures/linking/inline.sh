#!/bin/bash
# With libobjc-inline, an image finishes its common calls itself, under each linker and with LTO.
# test-skip(diagnosed): the diagnostics must see the calls, so the library finishes them
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR:-}"
read -ra headers < <(pkg-config --cflags libobjc-inline)
read -ra inline < <(pkg-config --libs libobjc-inline)
read -ra plain < <(pkg-config --libs libobjc)
parts=$ROOT/clang-fixtures/linking/parts
clang+=(-O2 -Wall -Wextra -Werror)

compile() {
  "${clang[@]}" -fobjc-arc -fPIC "${headers[@]}" "-I$ROOT/clang-fixtures/support" "$@" -c "$parts/inline-calls.m" -o calls.o
}
link() { "${clang[@]}" main.o ./counter.so "$@" -o program; }
finishes_calls_in() { "${emulator[@]}" ./program "$1"; }

"${clang[@]}" -shared -fPIC "$parts/inline-counter.c" -ldl -o counter.so
"${clang[@]}" -c "$parts/inline-main.c" -o main.o

for abi in objfw macosx-10.15 gnustep-2.2; do
  compile "-fobjc-runtime=$abi"
  link calls.o "${inline[@]}"
  finishes_calls_in image
done
link calls.o "${plain[@]}"
finishes_calls_in library

for linker in bfd gold lld; do
  # The flags may come twice, and before the objects.
  link "-fuse-ld=$linker" -no-pie -Wl,--gc-sections "${inline[@]}" calls.o "${inline[@]}"
  finishes_calls_in image
  "${clang[@]}" "-fuse-ld=$linker" -shared calls.o "${inline[@]}" -o calls.so
  link ./calls.so "${plain[@]}"
  finishes_calls_in image
  # Each image decides for itself.
  "${clang[@]}" -shared calls.o "${plain[@]}" -o calls.so
  link "-fuse-ld=$linker" ./calls.so "${inline[@]}"
  finishes_calls_in library
done

# Such a program gives a function the address of its own PLT entry.
cat >takes-addresses.c <<'END'
#include <objc/runtime.h>
void *address(int which) { return which ? (void *)class_getName : (void *)sel_registerName; }
END
link -fno-pie -no-pie "${headers[@]}" takes-addresses.c calls.o "${inline[@]}"
finishes_calls_in image

read -ra static < <(pkg-config --cflags --libs libobjc-nsobject-static libobjc-inline-static)
# glibc warns of dlopen in every static link.
"${clang[@]}" -fobjc-runtime=gnustep-2.2 -fobjc-arc -fblocks -static-pie "$ROOT/examples/tour.m" "${static[@]}" -o tour 2>&1
"${emulator[@]}" ./tour | diff "$parts/tour.txt" -

# On Linux, LLVM's LTO cannot compile ARC code that its front end has optimised.
compile -fobjc-runtime=gnustep-2.2 -flto -O0 -Xclang -disable-O0-optnone
for linker in bfd lld; do
  link "-fuse-ld=$linker" -flto calls.o "${inline[@]}"
  finishes_calls_in image
done
