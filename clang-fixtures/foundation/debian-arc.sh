#!/bin/bash
# ARC, blocks and weak references on Debian's Foundation.
# test-needs: native
# test-timeout: 180
# test-case: contract
# test-case: contract-old-clang
# test-case: fixtures
# test-case: fixtures-old-clang
# test-case: without-arc
# test-case: stress
# test-case: stress-under-valgrind
set -euo pipefail
# shellcheck source=clang-fixtures/foundation/support/debian.sh
source "$ROOT/clang-fixtures/foundation/support/debian.sh"
level=-O2
if [[ $1 == *-old-clang ]]; then
  use_old_clang
  level=-O0
fi

# The fixtures of other topics, with the Foundation's NSObject as their root class.
run_fixtures() {
  local source flags
  for source in "$ROOT"/clang-fixtures/{blocks/{as-method,byref,captures,concurrent,weak},properties/}*.m* \
    "$ROOT"/clang-fixtures/memory/{cxx-ivars,ownership,synchronized,weak-million,weak-variables}*.m*; do
    flags=("$level" -Wno-distributed-object-modifiers -fobjc-weak)
    if [[ $source == *.arc.* ]] || grep -q 'test-arc: both' "$source"; then flags+=(-fobjc-arc); fi
    if [[ $source == *.mm ]]; then flags+=(--driver-mode=g++); fi
    build program "${flags[@]}" "$source"
    ./program || { echo "${source#"$ROOT"/} failed" >&2; exit 1; }
  done
}

case $1 in
  contract*)
    build program "$level" -fobjc-arc -fobjc-arc-exceptions "$parts/contract.m"
    ./program
    ;;
  fixtures*) run_fixtures ;;
  without-arc)
    build program -O2 -gdwarf-4 "$parts/without-arc.m"
    checker=()
    if command -v valgrind >/dev/null; then
      checker=(valgrind --quiet --error-exitcode=1 "--suppressions=$parts/dynamic-loader.supp")
    fi
    "${checker[@]}" ./program 2>errors || { cat errors >&2; exit 1; }
    [[ $(grep -c 'over-release: the Careless at' errors) == 2 ]]
    ;;
  stress)
    build program -O2 -fobjc-arc "$parts/stress.m"
    ./program 200000
    ;;
  stress-under-valgrind)
    command -v valgrind >/dev/null || { echo 'valgrind is not installed'; exit 77; }
    build program -O2 -gdwarf-4 -fobjc-arc "$parts/stress.m"
    valgrind --quiet --fair-sched=yes --error-exitcode=1 "--suppressions=$parts/dynamic-loader.supp" ./program 3000
    ;;
esac
