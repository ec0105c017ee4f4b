#!/bin/bash
# An image that is marked for control-flow protection stays so when it is linked through pkg-config.
set -euo pipefail
read -ra clang <<<"${CLANG:?}"

case $ARCH in
  x86_64) protection=-fcf-protection marking='IBT, SHSTK' ;;
  aarch64) protection=-mbranch-protection=standard marking='BTI, PAC' ;;
esac
printf '#include <objc/runtime.h>\nSEL name(void) { return sel_registerName("name"); }\n' >library.m
for package in libobjc libobjc-nsobject libobjc-inline; do
  read -ra flags < <(pkg-config --cflags --libs "$package")
  for abi in gnustep-2.0 macosx-10.15; do
    # Debian's start files are not marked.
    "${clang[@]}" "-fobjc-runtime=$abi" "$protection" -Wall -Wextra -Werror -fPIC -shared -nostartfiles \
      library.m "${flags[@]}" -o library.so
    [[ $(readelf --notes library.so) == *"$marking"* ]]
  done
done
