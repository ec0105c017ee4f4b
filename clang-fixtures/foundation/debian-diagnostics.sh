#!/bin/bash
# objc-run sees the objects of Debian's Foundation, in a program with ARC and in one for GCC's runtime.
# test-needs: native
# test-case: leaks
# test-case: zombies
# test-case: no-false-alarm
set -euo pipefail
# shellcheck source=clang-fixtures/foundation/support/debian.sh
source "$ROOT/clang-fixtures/foundation/support/debian.sh"
unset OBJC_DIAGNOSTICS

has() { grep -qF -- "$1" report || { echo "the report lacks: $1" >&2; cat report >&2; exit 1; }; }

# Usage: run STATUS ARGUMENT ...
run() {
  local status=0
  "$PREFIX/bin/objc-run" --output report --error-exitcode 9 "${@:2}" || status=$?
  ((status == $1)) || { echo "${*:2} ended with $status, not $1" >&2; cat report >&2; exit 1; }
}

case $1 in
  leaks)
    build program -g -fobjc-arc -Wno-arc-retain-cycles "$parts/mistakes.m"
    run 9 --live --stats ./program
    has 'retain cycle: Node.callback -> block -> Node'
    has '3 like this; 2 that nothing else owns'
    has 'retain cycle: Node.children -> GSMutableArray[] (inferred) -> Node'
    has '  4 Node (96 bytes)'
    has '5004  Node'
    has 'mistakes.m:'
    ;;
  zombies)
    gcc -std=gnu11 -g -DGNUSTEP -isystem /usr/include/GNUstep -fconstant-string-class=NSConstantString \
      "$parts/mistakes.m" -lgnustep-base -lobjc -o program
    run 0 --zombies ./program none
    run 9 --zombies ./program message
    has 'zombie: -[Node description] reached the Node at'
    has 'freed at:'
    run 9 --zombies ./program over-release
    has 'zombie: -[Node release] reached the Node at'
    ;;
  no-false-alarm)
    build program -fobjc-arc -fobjc-arc-exceptions "$parts/contract.m"
    run 0 --leaks --zombies ./program
    has '0 retain cycles'
    ;;
esac
