#!/bin/bash
# The installed clang-query check finds each comparison of selectors and each use of one as a key.
# test-needs: native
# test-case: c
# test-case: cxx
# test-case: objective-c
# test-case: objective-cxx
set -euo pipefail
language=${1/xx/++} source=$(dirname "$0")/parts/selectors.m
mapfile -t tools < <(compgen -c clang-query | sort -u)
if ((${#tools[@]} == 0)); then
  echo "clang-query is not installed"
  exit 77
fi

languages=$language
[[ $language != objective-c++ ]] || languages='objective-c|c++'
grep -nE "/\* (compared|key)( in (${languages//+/\\+}))? \*/$" "$source" |
  sed -E 's,:.*/\* (compared|key).*, \1,' | sort -u >expected

for tool in "${tools[@]}"; do
  "$tool" -f "$PREFIX/share/libobjc-rs/selectors.query" "$source" -- \
    -x "$language" -w -fobjc-runtime=gnustep-2.0 "-I$PREFIX/include" >output
  sed -nE 's/.*selectors\.m:([0-9]+):[0-9]+: note: ".*(compared|key).*" binds here/\1 \2/p' output | sort -u | diff expected -
done
