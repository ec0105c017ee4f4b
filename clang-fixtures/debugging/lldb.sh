#!/bin/bash
# Values, messages, steps and breakpoints in lldb, on a process and on its core dump.
# test-needs: native
# test-timeout: 180
# test-case: gnustep-2-arc
# test-case: gnustep-2-manual
# test-case: apple-arc
# test-case: apple-manual
# test-case: gcc-abi
# test-case: gcc-itself
# test-case: static-slot-lookups
# test-case: inline
# test-case: traced
# test-case: tail-calls
# test-case: expressions
# test-case: breakpoints
# test-case: attaching
# test-case: launching
# test-case: reports
# test-case: without-types
# test-case: debian-foundation
# test-case: gnustep-2-foundation
set -euo pipefail
debugger=lldb
# shellcheck source=clang-fixtures/debugging/support/kennel.sh
source "$ROOT/clang-fixtures/debugging/support/kennel.sh"
check_case "$1"
