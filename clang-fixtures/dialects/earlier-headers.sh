#!/bin/bash
# A program that was built with the headers of an earlier release keeps libobjc2's answers, whatever its ABI.
# test-case: gcc
# test-case: macosx-10.15
set -euo pipefail
read -ra compiler <<<"$CLANG -fobjc-runtime=$1"
read -ra run <<<"$EMULATOR"
"${compiler[@]}" -Wall -Wextra -Werror -I"$ROOT/verify/releases/33d9a73/prefix/include" -I"$ROOT/clang-fixtures/support" \
  "$ROOT/clang-fixtures/dialects/gnustep-queries.m" -L"$PREFIX/lib" -Wl,-rpath,"$PREFIX/lib" -lobjc -o program
"${run[@]}" ./program 2>errors || { cat errors >&2 && exit 1; }
grep -q 'unrecognized selector' errors
