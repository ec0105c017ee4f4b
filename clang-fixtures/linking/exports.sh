#!/bin/bash
# Each library exports exactly its checked-in list, on either CPU, and the list leaves out nothing
# that the crate defines. `make exports` rewrites the lists.
set -euo pipefail

for list in "$ROOT"/packaging/exports/*.txt; do
  library=$(basename "$list" .txt)
  for file in "$BUILD/obj/$library.rust.a" "$PREFIX/lib/$library.so" "$PREFIX/lib/$library.a"; do
    "$ROOT/scripts/list-exports.sh" "$file" | diff -U0 --label "$list" --label "$file" "$list" -
  done
  # Hidden symbols too would clash with those of a second Rust library.
  "${CROSS}nm" --extern-only --defined-only --format=just-symbols "$PREFIX/lib/$library.a" |
    LC_ALL=C sort | diff -U0 "$list" -
done
