#!/bin/bash
# Programs built against each recorded release still run after an upgrade to the present build.
# The release's libraries are stubs made from its record, from which a linker learns the same.
# test-case: gnustep-2.2
# test-case: gnustep-2.0
# test-case: gnustep-1.9
# test-case: macosx-10.15
# test-case: ios-13
# test-case: objfw
# test-case: gcc
# test-case: gcc-itself
set -euo pipefail
abi=$1
parts=$(dirname "$0")/parts
read -ra clang <<<"${CLANG:?}"
read -ra emulator <<<"${EMULATOR?}"

compiler=("${clang[@]}" "-fobjc-runtime=$abi" -fblocks)
packages=(libobjc libobjc-nsobject)
case $abi in
  gcc) packages=(libobjc) ;;
  gcc-itself)
    compiler=("${CROSS}gcc" -std=gnu11) packages=(libobjc)
    [[ $("${CROSS}gcc" -print-prog-name=cc1obj) == /* ]] || { echo "gcc has no Objective-C front end"; exit 77; }
    ;;
esac

install_release() {
  local exports soname source
  cp --recursive "$1/prefix" prefix
  for exports in prefix/lib/*.exports; do
    soname=$(basename "$exports" .exports)
    LC_ALL=C sort -k 5 "$exports" | awk -v "arch=$ARCH" -f "$parts/stub.awk" >stub.s
    "${clang[@]}" -shared -nostdlib "-Wl,-soname,$soname" stub.s -o "prefix/lib/$soname"
    ln -s "$soname" "prefix/lib/${soname%.so.*}.so"
  done
  for source in prefix/lib/libobjc-rs/*.[cS]; do
    "${CROSS}gcc" -O2 -fPIC -Iprefix/include -c "$source" -o "${source%.?}.o"
  done
}

# Usage: build PROGRAM PACKAGE FLAG ...
build() {
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig pkg-config --cflags --libs "$2")
  [[ $2 == libobjc ]] || flags+=(-DWITH_NSOBJECT -fobjc-arc)
  "${compiler[@]}" -O1 -Wall -Wextra -Werror -fexceptions -fobjc-exceptions "-I$ROOT/clang-fixtures/support" \
    "${@:3}" "$parts/program.m" "${flags[@]}" -o "$1"
}

for record in "$ROOT"/verify/releases/*; do
  mkdir "${record##*/}"
  cd "${record##*/}"
  install_release "$record"
  for package in "${packages[@]}"; do
    build "$package.pie" "$package" -fPIE -pie
    build "$package.no-pie" "$package" -fno-pic -no-pie
  done

  rm -r prefix
  ln -s "$PREFIX" prefix
  for program in ./*pie; do
    LD_BIND_NOW=1 "${emulator[@]}" "$program" || { echo "$PWD/$program failed" >&2; exit 1; }
  done
  cd ..
done
