#!/bin/bash
# Prints what a linker learns from a shared library, a line for each export:
#   NAME FUNC
#   NAME OBJECT SIZE BINDING FIRST     where FIRST is the first name that has the same address
# A program that is not position-independent holds its own copy of each variable that it uses. The
# copy has the size that the variable had at link time, and all the names that it had then.
# Usage: describe-exports.sh LIBRARY
set -euo pipefail
readelf --wide --dyn-syms --sym-base=10 "$1" | awk '$1 ~ /^[0-9]+:$/ && !/ UND / { print $NF, $4, $3, $5, $2 }' |
  LC_ALL=C sort |
  awk '$2 == "FUNC" { print $1, $2; next } !($5 in first) { first[$5] = $1 } { print $1, $2, $3, $4, first[$5] }'
