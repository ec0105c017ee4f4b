#!/bin/bash
# Copies a shared library to a prefix, and moves its debug information to where its build ID says.
# The library keeps its symbol table, which reports, backtraces and the debugger scripts use.
# Usage: stage-library.sh LIBRARY PREFIX NAME
# CROSS is the prefix of the target's binutils.
set -euo pipefail
built=$1 prefix=$2 library=$2/lib/$3
debug_file() { "$(dirname "$0")/debug-file.sh" "$library"; }

earlier=$(debug_file)
rm -f "$library" ${earlier:+"$prefix/$earlier"}
mkdir -p "${library%/*}"
# Nothing looks up the compiler's labels for exception tables.
"${CROSS:-}objcopy" --strip-debug --wildcard --strip-symbol='GCC_except_table*' "$built" "$library"
debug=$(debug_file)
# LDFLAGS can turn the build ID off.
[[ $debug ]] || exit 0
mkdir -p "$prefix/${debug%/*}"
"${CROSS:-}objcopy" --only-keep-debug --compress-debug-sections "$built" "$prefix/$debug"
chmod 644 "$prefix/$debug"
