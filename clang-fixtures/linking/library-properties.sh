#!/bin/bash
# The shared libraries have the names, dependencies and protections that users rely on.
set -euo pipefail

has() { grep -Eq "$1" elf.txt || { echo "$library lacks: $1" >&2; exit 1; }; }
lacks() { if grep -E "$1" elf.txt >&2; then echo "$library has: $1" >&2; exit 1; fi; }

for library in libobjc-nsobject.so libobjc.so; do
  [[ -L $PREFIX/lib/$library ]]
  readelf --wide --dynamic --segments --sections "$PREFIX/lib/$library" >elf.txt
  has 'FLAGS_1.* NOW NODELETE'
  has GNU_RELRO
  has 'GNU_STACK.* RW '
  has '\.symtab'
  lacks ' RWE |TEXTREL|SYMBOLIC|\.debug_info'
  lacks 'NEEDED.*c\+\+'
done
# glibc keeps 144 bytes of static TLS for each library that dlopen may yet load.
(($(awk '$1 == "TLS" { print $6 }' elf.txt) <= 144))
has 'SONAME.*\[libobjc\.so\.4\.6\]'
[[ $(readlink "$PREFIX/lib/libobjc-rs/gcc/libobjc.so.4") == ../../libobjc.so.4.6 ]]
pkg-config --atleast-version=2.2 libobjc
