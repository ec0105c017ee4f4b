#!/bin/bash
# Packs staged files as a tarball or a Debian package, and prints its path.
# Usage: package.sh dist|deb VERSION ARCH OUTPUT_FOLDER STAGE FILE ...
set -euo pipefail
kind=$1 version=$2 arch=$3 folder=$4 stage=$5
files=("${@:6}")
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$folder"

install_under() { "$(dirname "$0")/install.sh" "$stage" "$1" "${files[@]}" >/dev/null; }

make_dist() {
  local name=libobjc-rs-$version-$arch-linux-gnu
  output=$folder/$name.tar.gz
  install_under "$work/$name"
  tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --directory "$work" "$name" >"$output"
}

# The prefix is a private folder. Neither the loader nor a compiler looks there unasked, so programs
# and builds that use GCC's runtime or libBlocksRuntime go on doing so.
make_deb() {
  local root=$work/root system=usr/lib/$arch-linux-gnu
  local prefix=$root/$system/libobjc-rs debian_arch=${arch/aarch64/arm64} file glibc
  debian_arch=${debian_arch/x86_64/amd64}
  output=$folder/libobjc-rs_${version}_$debian_arch.deb
  install_under "$prefix"
  mkdir -p "$root"/{DEBIAN,usr/bin,usr/share/doc/libobjc-rs,"$system"/{pkgconfig,cmake}}
  for file in "${files[@]}"; do
    case $file in
      bin/*) ln -sr "$prefix/$file" "$root/usr/$file" ;;
      lib/pkgconfig/*) sed '/^prefix=/s|/\.\.$|/libobjc-rs|' "$prefix/$file" >"$root/$system/${file#lib/}" ;;
    esac
  done
  ln -sr "$prefix"/lib/cmake/* "$root/$system/cmake"
  ln -sr "$prefix/share/libobjc-rs" "$root/usr/share"
  # Debuggers look in these two places unasked, and gdb trusts the second.
  mv "$prefix/lib/debug" "$root/usr/lib"
  for file in "$prefix"/lib/*-gdb.py; do
    mkdir -p "$root/usr/share/gdb/auto-load/$system/libobjc-rs/lib"
    ln -sr "$(realpath "$file")" "$root/usr/share/gdb/auto-load/${file#"$root/"}"
    rm "$file"
  done
  {
    echo 'libobjc-rs may be used under the Apache License 2.0, which is in'
    printf '%s\n\n' '/usr/share/common-licenses/Apache-2.0, or under the following.'
    cat "$prefix/share/doc/libobjc-rs/LICENSE-MIT"
  } >"$root/usr/share/doc/libobjc-rs/copyright"
  glibc=$(readelf --version-info "$prefix"/lib/*.so | grep -oP 'GLIBC_\K[0-9.]+' | sort -V | tail -n 1)
  cat >"$work/control" <<EOF
Package: libobjc-rs
Version: $version
Architecture: $debian_arch
Maintainer: ${DEB_MAINTAINER:?}
Installed-Size: $(du -sk "$root" | cut -f 1)
Depends: libc6 (>= $glibc), libgcc-s1
Suggests: clang, gdb, pkg-config
Section: devel
Priority: optional
Description: Objective-C runtime, with its headers
 Runs code that clang or GCC compiled for the GNUstep, GCC, ObjFW or Apple ABI.
 Programs choose it through pkg-config, CMake or objc-run. Those built for
 libobjc4 or libblocksruntime0 are not affected.
EOF
  mv "$work/control" "$root/DEBIAN"
  dpkg-deb --root-owner-group -Zgzip --build "$root" "$output" >/dev/null
}

"make_$kind"
echo "$output"
