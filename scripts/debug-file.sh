#!/bin/bash
# Prints where in a prefix a shared library's debug information belongs, or nothing for any other file.
# Usage: debug-file.sh FILE
set -euo pipefail
[[ $1 == */lib/lib*.so.* && -f $1 && ! -L $1 && $1 != *.py ]] || exit 0
LC_ALL=C readelf --notes "$1" | sed -n 's|^ *Build ID: \(..\)\(.*\)|lib/debug/.build-id/\1/\2.debug|p'
