#!/bin/bash
# No export of a recorded release has gone, or changed its kind or its size.
set -euo pipefail
export LC_ALL=C

for recorded in "$ROOT"/verify/releases/*/prefix/lib/*.exports; do
  soname=$(basename "$recorded" .exports)
  [[ $(readelf --dynamic "$PREFIX/lib/$soname") == *"soname: [$soname]"* ]]
  "$ROOT/scripts/describe-exports.sh" "$PREFIX/lib/$soname" | cut -d ' ' -f 1-3 >present
  cut -d ' ' -f 1-3 "$recorded" | comm -23 - present | sed "s|^|gone or changed since ${recorded#"$ROOT"/}: |" >&2
done
