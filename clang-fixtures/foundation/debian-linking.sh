#!/bin/bash
# The ways to build with libobjc-foundation.
# test-needs: native
# test-case: link-orders
# test-case: plug-in
# test-case: library
# test-case: version-script
# test-case: gcc-class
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

# Usage: stops_with TEXT COMMAND ...
stops_with() {
  if { "${@:2}"; } 2>errors; then exit 1; fi
  grep -qF -- "$1" errors || { cat errors >&2; exit 1; }
}

# Usage: build_host LINKER-ARGUMENT ...
# Some of these links are mistakes, of which the linker warns.
build_host() {
  gcc -x c - -x none -Wl,--no-as-needed "$@" -o host 2>errors <<'END' || { cat errors >&2; exit 1; }
int run_plug_in(int, char **);
int main(int count, char **arguments) { return run_plug_in(count, arguments); }
END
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
  library)
    build blocks.so -shared -fPIC -fobjc-arc -DBLOCKS "$parts/library.m"
    build plain.so -shared -fPIC -fobjc-arc "$parts/library.m"
    gcc "$parts/host.c" -ldl -o opener
    ./opener ./blocks.so
    build_host ./blocks.so
    ./host
    build_host -lgnustep-base ./blocks.so "${libs[@]}"
    ./host
    read -ra runtime < <(pkg-config --libs libobjc)
    build_host -lgnustep-base ./plain.so "${runtime[@]}"
    ./host
    build_host -lgnustep-base ./blocks.so "${runtime[@]}"
    stops_with 'the Foundation comes before ./blocks.so' ./host
    "$PREFIX/bin/objc-run" ./host
    build_host ./blocks.so -lgnustep-base -lobjc
    stops_with 'Link the program with' ./host
    "$PREFIX/bin/objc-run" ./host
    ;;
  version-script)
    echo '{ global: run_plug_in; local: *; };' >hiding.map
    echo '{ global: run_plug_in; _Block_*; _NSConcreteStackBlock; NSDecrementExtraRefCountWasZero;
      __objc_ivar_offset_value_*; local: *; };' >manual.map
    "${clang[@]}" -c -fPIC -fobjc-arc -DBLOCKS "${cflags[@]}" "$parts/library.m"
    build_host library.o -Wl,--version-script=manual.map "${libs[@]}"
    ./host
    build_host library.o -Wl,--version-script=hiding.map "${libs[@]}"
    stops_with './host does not export _Block_copy' ./host
    for script in manual hiding; do
      gcc -shared library.o "-Wl,--version-script=$script.map" "${libs[@]}" -o "$script.so"
    done
    build_host ./manual.so
    ./host
    build_host ./hiding.so "${libs[@]}"
    stops_with './hiding.so does not export _NSConcreteStackBlock' ./host
    ;;
  gcc-class)
    gcc -std=gnu11 -c -DGNUSTEP -isystem /usr/include/GNUstep "$parts/gcc-class.m" -o base.o
    "${clang[@]}" -c -fobjc-arc "${cflags[@]}" "$parts/gcc-class.m" -o user.o
    "${clang[@]}" base.o user.o "${libs[@]}" -o program
    ./program
    "${clang[@]}" user.o base.o "${libs[@]}" -o program
    ./program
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
    cat >words.mm <<'END'
#import <Foundation/Foundation.h>
#include <vector>
std::vector<__weak NSString *> words(3);
END
    env -u CC -u CXX MAKEFLAGS='' PATH="$PWD/bin:$PATH" make word-count_OBJCC_FILES=words.mm
    [[ -e obj/word-count.obj/words.mm.o ]]
    check_example obj/word-count
    ;;
  missing-package)
    read -ra cflags < <(pkg-config "--define-variable=foundation_includedir=$PWD" --cflags libobjc-foundation)
    if build program -fobjc-arc "$example/main.m" 2>errors; then exit 1; fi
    grep -m 1 error errors | grep 'apt install libgnustep-base-dev'
    ;;
esac
