#!/bin/bash
# The ways to build with libobjc-foundation.
# test-needs: native
# test-case: link-orders
# test-case: plug-in
# test-case: inline
# test-case: cmake
# test-case: gnustep-make
# test-case: missing-package
set -euo pipefail
# shellcheck source=clang-fixtures/foundation/support/debian.sh
source "$ROOT/clang-fixtures/foundation/support/debian.sh"
example=$ROOT/examples/word-count

check_example() {
  "$1" be or be | diff - <(printf '%s\n' 'word 1 is "be"' 'word 2 is "or"' '2 be' '1 or' \
    'the tally is freed' 'the weak reference is nil')
}

case $1 in
  link-orders)
    "${clang[@]}" -c -fPIC -fobjc-arc -fobjc-arc-exceptions -DON_FOUNDATION -I"$ROOT/clang-fixtures/support" \
      "${cflags[@]}" "$parts/contract.m"
    for linker in bfd gold lld; do
      "${clang[@]}" "-fuse-ld=$linker" -Wl,--version &>/dev/null || continue
      for first in '-lobjc' '-lgnustep-base' '-lobjc -no-pie -Wl,--hash-style=sysv' '-Wl,--as-needed,--gc-sections'; do
        read -ra flags <<<"$first"
        "${clang[@]}" "-fuse-ld=$linker" -Wl,--fatal-warnings contract.o "${flags[@]}" "${libs[@]}" -o program
        LD_DEBUG=bindings LD_DEBUG_OUTPUT=bindings ./program
        # GCC's library is loaded, as the Foundation names it, but nothing else may use it.
        grep -q 'libgnustep-base.* to .*libobjc.so.4.6 ' bindings.*
        if grep -h ' to [^ ]*libobjc.so.4 ' bindings.* | grep -v 'file [^ ]*libobjc.so.4 ' >&2; then exit 1; fi
        rm bindings.*
      done
    done
    ;;
  plug-in)
    build plug-in.so -shared -fPIC -fobjc-arc -fobjc-arc-exceptions -Dmain=run_plug_in "$parts/contract.m"
    gcc -Wall -Wextra -Werror "$parts/host.c" -Wl,--no-as-needed -lgnustep-base -ldl -o host
    "$PREFIX/bin/objc-run" ./host ./plug-in.so
    ;;
  inline)
    read -ra libs < <(pkg-config --libs libobjc-foundation libobjc-inline)
    build program -O2 -fobjc-arc -fobjc-arc-exceptions "$parts/contract.m"
    ./program
    ;;
  cmake)
    OBJC=$CLANG cmake -S "$parts/consumer" -B . "-DCMAKE_PREFIX_PATH=$PREFIX" "-DEXAMPLE=$example/main.m"
    MAKEFLAGS='' cmake --build .
    check_example ./word-count
    ;;
  gnustep-make)
    cp "$example"/{GNUmakefile,main.m} .
    mkdir bin
    ln -s "$(command -v "${clang[0]}")" bin/clang
    env -u CC MAKEFLAGS='' PATH="$PWD/bin:$PATH" make
    check_example obj/word-count
    ;;
  missing-package)
    read -ra cflags < <(pkg-config "--define-variable=foundation_includedir=$PWD" --cflags libobjc-foundation)
    if build program -fobjc-arc "$example/main.m" 2>errors; then exit 1; fi
    grep -m 1 error errors | grep 'apt install libgnustep-base-dev'
    ;;
esac
