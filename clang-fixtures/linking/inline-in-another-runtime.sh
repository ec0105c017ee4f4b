#!/bin/bash
# A plug-in's inline fast paths stay off when its host's runtime is GCC's, although this one is loaded too.
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR:-}"
read -ra inline < <(pkg-config --cflags --libs libobjc-inline)
parts=$ROOT/clang-fixtures/linking/parts
flags=(-Wall -Wextra -Werror "-I$ROOT/clang-fixtures/support")

"${clang[@]}" "${flags[@]}" -fobjc-runtime=gcc -shared -fPIC "$parts/inline-plugin.m" "${inline[@]}" -o plugin.so
"${CROSS}gcc" "${flags[@]}" "$parts/inline-host.c" -Wl,--no-as-needed -lobjc -ldl -o host
"${emulator[@]}" ./host
