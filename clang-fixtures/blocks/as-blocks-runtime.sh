#!/bin/bash
# The runtime has every name of Debian's libBlocksRuntime, and serves a program built for that.
# test-needs: native
set -euo pipefail
read -ra clang <<<"${CLANG:?}"
theirs=$("${clang[@]}" -print-file-name=libBlocksRuntime.so)
if [[ $theirs != /* ]]; then
  echo "libblocksruntime-dev is not installed"
  exit 77
fi
links=$PREFIX/lib/libobjc-rs/blocks

names() { nm --dynamic --defined-only --format=just-symbols "$1" | grep -vxE '__bss_start|_edata|_end|_init|_fini' | sort; }
comm -23 <(names "$theirs") <(names "$links/libBlocksRuntime.so.0") | diff /dev/null -

# Without PIE, the program has its own copies of the classes.
for linking in -pie '-fno-pic -no-pie'; do
  # shellcheck disable=SC2086 # It holds two flags.
  "${clang[@]}" -fblocks $linking -I"$ROOT/clang-fixtures/support" "$(dirname "$0")/parts/for-blocks-runtime.c" \
    -lBlocksRuntime -o program
  [[ $(./program) == theirs ]]
  [[ $(LD_LIBRARY_PATH=$links ./program) == ours ]]
  [[ $("$PREFIX/bin/objc-run" ./program) == ours ]]
done
