#!/bin/bash
# Prints the visible global symbols that an archive or a shared library defines, less Rust's own.
# Usage: list-exports.sh FILE
set -euo pipefail
table=--syms
[[ $1 == *.a ]] || table=--dyn-syms
readelf --wide "$table" "$1" |
  awk '($5 == "GLOBAL" || $5 == "WEAK") && $6 == "DEFAULT" && !/ UND / { print $NF }' |
  sed -E '/^(_ZN.*17h[0-9a-f]{16}E|_R[NI]|_*rust_|DW\.ref\.)/d' |
  LC_ALL=C sort -u
