#!/bin/bash
# Each installed header compiles alone as C, C++, Objective-C and Objective-C++, and all of them
# compile together, twice, in every dialect and under old language standards.
# test-case: clang
# test-case: gcc
set -euo pipefail
flags=(-fsyntax-only -Wall -Wextra -Wundef -Werror "-I$PREFIX/include")

mkdir alone
while read -r header; do
  echo "#include <$header>" >"alone/${header//\//-}"
done < <(find "$PREFIX/include" -name '*.h' -printf '%P\n')
cat alone/* alone/* >together

if [[ $1 == clang ]]; then
  read -ra compiler <<<"$CLANG"
  languages=(c c++ objective-c objective-c++)
  for runtime in gnustep-1.9 gnustep-2.0 objfw macosx-10.15; do
    for language in objective-c objective-c++; do
      for arc in -fobjc-arc -fno-objc-arc; do
        "${compiler[@]}" "${flags[@]}" -fblocks "-fobjc-runtime=$runtime" "$arc" -x "$language" together
      done
    done
  done
else
  compiler=("${CROSS}gcc")
  languages=(c c++)
  [[ $("${compiler[@]}" -print-prog-name=cc1obj) != /* ]] || languages+=(objective-c)
  [[ $("${compiler[@]}" -print-prog-name=cc1objplus) != /* ]] || languages+=(objective-c++)
fi

for language in "${languages[@]}"; do
  "${compiler[@]}" "${flags[@]}" -x "$language" alone/*
  for dialect in GNUSTEP GCC APPLE; do
    "${compiler[@]}" "${flags[@]}" "-DOBJC_DIALECT=OBJC_DIALECT_$dialect" -x "$language" together
  done
done
for language in "${languages[@]}"; do
  "${compiler[@]}" "${flags[@]}" -DOBJC_DIALECT=OBJC_DIALECT_APPLE -DOBJC_OLD_DISPATCH_PROTOTYPES=0 -x "$language" alone/*
done
"${compiler[@]}" "${flags[@]}" -std=c89 -x c together
"${compiler[@]}" "${flags[@]}" -std=c99 -pedantic -x c together
"${compiler[@]}" "${flags[@]}" -std=c++98 -x c++ together
