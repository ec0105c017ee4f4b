#!/bin/bash
# From an installed prefix and from each package, gdb finds the script and the runtime's debug information.
# test-needs: native
# test-case: install
# test-case: tarball
# test-case: deb
set -euo pipefail
debugger=gdb
# shellcheck source=clang-fixtures/debugging/support/converse.sh
source "$ROOT/clang-fixtures/debugging/support/converse.sh"
source=$ROOT/examples/shelter.m

# --old-file: use what is staged, whatever has been edited since.
run_make() { MAKEFLAGS='' make --silent -C "$ROOT" --old-file=all BUILD="$BUILD" PACKAGES="$PWD" "$@"; }

installed=$PWD/prefix
settings=(-iex "add-auto-load-safe-path $installed" -iex "set debug-file-directory $installed/lib/debug")
case $1 in
  install) run_make install PREFIX="$installed" ;;
  tarball) mkdir prefix && tar -xf "$(run_make dist)" --strip-components=1 -C prefix ;;
  deb)
    command -v dpkg-deb >/dev/null || { echo 'dpkg-deb is not installed'; exit 77; }
    dpkg-deb --extract "$(run_make deb)" root
    installed=$PWD/root/usr/lib/$ARCH-linux-gnu/libobjc-rs
    # These stand for gdb's defaults, as if the package were installed. gdb adds the library's whole path.
    mkdir -p "scripts$PWD"
    ln -s "$PWD/root/usr/share/gdb/auto-load" "scripts$PWD/root"
    settings=(-iex "set auto-load scripts-directory $PWD/scripts" -iex "set auto-load safe-path $PWD/scripts"
      -iex "set debug-file-directory $PWD/root/usr/lib/debug")
    ;;
esac

[[ $(readelf --sections "$installed/lib/libobjc.so") != *.debug_* ]]
PKG_CONFIG_PATH=$installed/lib/pkgconfig build gnustep-2.2 libobjc-nsobject -fobjc-arc
ask 'break -[Animal ageGap]'
ask run
ask 'print *self' '= Dog = {_age = 3\b' '<freed Animal>'
ask 'info sharedlibrary libobjc' 'Yes +\S+libobjc.so' 'Yes +\S+libobjc-nsobject.so'
converse_directly "${settings[@]}" ./program
find . -name __pycache__ | diff /dev/null -
