# What the scripts share that build with libobjc-foundation.
# shellcheck shell=bash
if [[ ! -e /usr/include/GNUstep/Foundation/Foundation.h ]]; then
  echo "libgnustep-base-dev is not installed"
  exit 77
fi
parts=$ROOT/clang-fixtures/foundation/parts
read -ra clang <<<"$CLANG"
read -ra cflags < <(pkg-config --cflags libobjc-foundation)
read -ra libs < <(pkg-config --libs libobjc-foundation)
# The Foundation keeps its defaults there.
export HOME=$PWD parts

use_old_clang() {
  command -v clang-14 >/dev/null || { echo 'clang-14 is not installed'; exit 77; }
  clang=(clang-14)
}

# Usage: build OUTPUT ARGUMENT ...
build() {
  "${clang[@]}" -Wall -Wextra -Werror -Wl,--fatal-warnings -pthread -DON_FOUNDATION -I"$ROOT/clang-fixtures/support" \
    -o "$@" "${cflags[@]}" "${libs[@]}"
}
