#!/bin/bash
# <objc/NSObject.h> can come before or after Debian's Foundation headers, and protocols are its objects.
# test-needs: native
set -euo pipefail
if [[ ! -e /usr/include/GNUstep/Foundation/Foundation.h ]]; then
  echo "libgnustep-base-dev is not installed"
  exit 77
fi
read -ra clang <<<"${CLANG:?} -Wall -Wextra -Werror -fexceptions -I$PREFIX/include -isystem /usr/include/GNUstep"
build() {
  "${clang[@]}" "$@" -fconstant-string-class=NSConstantString -I"$ROOT/clang-fixtures/support" \
    "$(dirname "$0")/parts/protocols.m" -lgnustep-base -l:libobjc.so.4 -o program
}

build -DGNUSTEP -include objc/NSObject.h
LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc ./program
build -include Foundation/Foundation.h -include objc/NSObject.h
LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6 ./program

# Without gnustep-config's flags, a Foundation that is only installed changes nothing.
"${clang[@]}" -fsyntax-only -include objc/NSObject.h -x objective-c - <<<'typedef int NSArray, NSRange;'

# A protocol takes NSObject's messages. Without <objc/NSObject.h> it can still be taken for an Object.
check_protocol() {
  "${clang[@]}" -fsyntax-only -include Foundation/Foundation.h "${@:2}" -include objc/Protocol.h -x objective-c - \
    <<<"$1 *kept(void) { [@protocol(NSCopying) retain]; return @protocol(NSCopying); }"
}
check_protocol NSObject -include objc/NSObject.h
check_protocol Object
