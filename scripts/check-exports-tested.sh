#!/bin/bash
# Fails if a library exports a name that no compiled test imports. Run it after all the tests, and
# for x86_64: compilers use some of the names on no other CPU.
# Usage: check-exports-tested.sh BUILD
set -euo pipefail
export LC_ALL=C
lists=("$(dirname "$0")"/../packaging/exports/*.txt)

imported=$(find "$1/test-objects" -name '*.o' -exec nm --undefined-only --format=just-symbols --quiet {} + | sort -u)
untested=$(sort "${lists[@]}" | comm -23 - <(echo "$imported"))
if [[ -n $untested ]]; then
  printf 'No test uses these exports:\n%s\n' "$untested" >&2
  exit 1
fi
echo "Each of the $(cat "${lists[@]}" | wc -l) exports is used by a test."
