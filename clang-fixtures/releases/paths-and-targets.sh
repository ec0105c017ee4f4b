#!/bin/bash
# `make install` still installs every path of each recorded release, and make still has its targets.
# test-needs: native
set -euo pipefail
records=("$ROOT"/verify/releases/*)
make=(env MAKEFLAGS= make --no-print-directory -C "$ROOT")

# --old-file: install what is staged, whatever has been edited since.
"${make[@]}" --old-file=all install BUILD="$BUILD" PREFIX="$PWD/installed"
sort -u "${records[@]/%//paths.txt}" | while read -r path; do
  [[ -e installed/$path ]] || echo "no longer installed: $path" >&2
done

# Some targets run for many minutes, so each only shows its commands, as for a first build.
sort -u "${records[@]/%//make-targets.txt}" | while read -r target; do
  "${make[@]}" --dry-run "$target" BUILD="$PWD/unbuilt" >"$target.commands"
  if grep 'Nothing to be done' "$target.commands" >&2; then exit 1; fi
done
grep -ohE '\bscripts/[[:alnum:]_/-]+\.(sh|py)' ./*.commands | sort -u | while read -r script; do
  [[ -f $ROOT/$script ]] || echo "a target runs $script, which does not exist" >&2
done
