#!/bin/bash
# After `make install` and a move of the whole prefix, the documented command builds a program that
# runs, under the main ABIs, and statically too.
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"

# --old-file: install what is staged, whatever has been edited since.
MAKEFLAGS='' make --silent -C "$ROOT" --old-file=all install ARCH="$ARCH" BUILD="$BUILD" \
  DESTDIR="$PWD/destdir" PREFIX=/opt/objc
mv destdir/opt/objc moved
export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig

# Usage: build_and_run ABI [--static]
build_and_run() {
  local flags
  read -ra flags < <(pkg-config "${@:2}" --cflags --libs libobjc-nsobject)
  [[ ${flags[*]} != *"$PREFIX"* ]]
  "${clang[@]}" "-fobjc-runtime=$1" -fobjc-arc -fblocks -Wall -Wextra -Werror -Wl,--as-needed \
    "$ROOT/examples/tour.m" "${flags[@]}" "${@:2}" -o tour 2>link.log || { cat link.log >&2; exit 1; }
  # glibc warns of every reference to dlopen in a static program.
  sed -e "/: in function /d" -e "/Using 'dlopen' in statically linked/d" link.log >&2
  "${emulator[@]}" ./tour | diff "$(dirname "$0")/parts/tour.txt" -
}

build_and_run gnustep-2.2
build_and_run gnustep-2.2 --static
build_and_run macosx-10.15
build_and_run macosx-10.15 --static
