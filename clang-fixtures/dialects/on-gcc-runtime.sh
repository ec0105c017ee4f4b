#!/bin/bash
# The gcc-* tests of this folder, built against GCC's own headers and library. They pass on its runtime,
# which shows that they expect the right thing, and on ours swapped in and preloaded.
# test-case: selectors
# test-case: forwarding
# test-case: queries
# test-case: categories
set -euo pipefail
if [[ $("${CROSS}gcc" -print-file-name=libobjc.so) != /* ]]; then
  echo "GCC's Objective-C runtime is not installed"
  exit 77
fi
here=$ROOT/clang-fixtures/dialects
compile() { "${CROSS}gcc" -std=gnu11 -Wall -Wextra -Werror -fobjc-exceptions -I"$ROOT/clang-fixtures/support" "$@"; }

parts=()
case $1 in
  # It is linked against no runtime, and so follows the program.
  selectors) compile -DPLUGIN -shared -fPIC "$here/gcc-selectors.m" -o later.so ;;
  categories)
    for part in 1 2 3 4 5; do
      compile -DPART=$part -c "$here/parts/categories.m" -o $part.o
      parts+=("$part.o")
    done
    ;;
esac
compile "$here/gcc-$1.m" "${parts[@]}" -lobjc -o program

read -ra launcher <<<"${EMULATOR:+$EMULATOR -E}"
for setting in LD_PRELOAD= "LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc" "LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6"; do
  echo "With $setting"
  "${launcher[@]:-env}" "$setting" ./program
done
