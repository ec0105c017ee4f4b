#!/bin/bash
# From each package, a program builds and runs through pkg-config and CMake, shared and static.
# test-needs: native
# test-case: tarball
# test-case: deb
# test-case: uninstall
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
parts=$(dirname "$0")/parts

# --old-file: use what is staged, whatever has been edited since.
run_make() { MAKEFLAGS='' make --silent -C "$ROOT" --old-file=all BUILD="$BUILD" PACKAGES="$PWD" "$@"; }

build_programs() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$1 pkg-config --cflags --libs libobjc-nsobject)
  "${clang[@]}" -fobjc-runtime=gnustep-2.0 -fobjc-arc -fblocks "$ROOT/examples/tour.m" "${flags[@]}" -o shared
  read -ra flags < <(PKG_CONFIG_PATH=$1 pkg-config --static --cflags --libs libobjc-nsobject)
  "${clang[@]}" -fobjc-runtime=macosx-10.15 -fobjc-arc -fblocks "$ROOT/examples/tour.m" "${flags[@]}" -static -o static
  OBJC=$CLANG cmake -S "$parts/consumer" -B . "-DCMAKE_PREFIX_PATH=$2" "-DTOUR=$ROOT/examples/tour.m"
  MAKEFLAGS='' cmake --build .
}

# Usage: try_package PKG_CONFIG_FOLDER CMAKE_PREFIX
try_package() {
  local program
  # glibc warns of dlopen in every static link.
  build_programs "$@" 2>&1
  for program in {,cmake-}{shared,static} cmake-inline{,-static}; do
    "./$program" | diff "$parts/tour.txt" -
  done
  [[ $(objdump --disassemble=messages cmake-inline) == *'<__wrap_objc_'* ]]
  for-libobjc2/objc-program
  for-libobjc2/objc-static-program
  for program in {,cmake-}shared for-libobjc2/objc-program; do
    [[ $(ldd "$program") == *"libobjc.so.4.6 => $PWD/"* ]]
  done
}

case $1 in
  tarball)
    mkdir unpacked
    tar -xf "$(run_make dist)" --strip-components=1 -C unpacked
    try_package "$PWD/unpacked/lib/pkgconfig" "$PWD/unpacked"
    ;;
  deb)
    command -v dpkg-deb >/dev/null || { echo 'dpkg-deb is not installed'; exit 77; }
    dpkg-deb --extract "$(run_make deb)" root
    try_package "$PWD/root/usr/lib/$ARCH-linux-gnu/pkgconfig" "$PWD/root/usr"
    # No library or header is where it would be found unasked.
    find root -path "*/$ARCH-linux-gnu/libobjc-rs" -prune -o -regex '.*\.\(so.*\|a\|h\)' -print | diff /dev/null -
    ;;
  uninstall)
    install -D /dev/null prefix/include/objc/other.h
    run_make install PREFIX="$PWD/prefix"
    run_make uninstall PREFIX="$PWD/prefix"
    find prefix \( ! -type d -o -name 'libobjc*' \) | diff <(echo prefix/include/objc/other.h) -
    ;;
esac
