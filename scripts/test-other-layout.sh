#!/bin/bash
# Builds a runtime whose caches and heap are laid out differently, as a later release's may be, and
# runs a program with the present inline fast paths on it.
# Usage: test-other-layout.sh PREFIX WORK_DIRECTORY
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
prefix=$(realpath "$1")
mkdir -p "$2/source"
cd "$2"

tar -C "$root" -c Cargo.toml Cargo.lock build.rs crates include packaging src verify | tar -C source -x
sed -i 's/^    pub mask: usize,/&\n    pub added: [usize; 2],/; s/^ *mask: 0,/& added: [0; 2],/' source/src/model/record.rs
sed -i 's/^ *mask: (capacity - 1).*/& added: [0; 2],/' source/src/dispatch/cache.rs
sed -i 's/^\(pub const SLAB_BYTES: usize =\) 256/\1 128/' source/src/memory/heap/slab.rs
sed -i 's/mask = -8/mask = -24/; s/slab_shift = 18/slab_shift = 17/' source/packaging/inline/layout.rs
CARGO_TARGET_DIR=target "${CARGO:-cargo}" build --quiet --manifest-path source/Cargo.toml --profile assertions --package libobjc-rs

clang=("$("$root/scripts/newest-clang.sh")" -O2 -Wall -Wextra -Werror)
parts=$root/clang-fixtures/linking/parts
"${clang[@]}" -shared -fPIC "$parts/inline-counter.c" -ldl -o counter.so
"${clang[@]}" -fobjc-runtime=gnustep-2.2 -fobjc-arc "-I$prefix/include" "-I$root/clang-fixtures/support" \
  -c "$parts/inline-calls.m" -o calls.o
read -ra inline < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --libs libobjc-inline)
"${clang[@]}" "$parts/inline-main.c" calls.o ./counter.so "${inline[@]}" -Wl,--enable-new-dtags -o program

./program image
LD_LIBRARY_PATH=target/assertions ./program library
echo "On a runtime with another layout, the inline fast paths left every call to the library."
