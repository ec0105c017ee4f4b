#!/bin/bash
# gdb finds the callers at every instruction that a send runs in the assembly.
# test-needs: native
set -euo pipefail
read -ra flags < <(pkg-config --cflags --libs libobjc)
# One Objective-C file gives the program GCC's dialect, in which messages reach -forward::.
echo '#include <objc/runtime.h>' >dialect.m
gcc -Wall -Wextra -Werror "-I$ROOT/clang-fixtures/support" "$(dirname "$0")/parts/routines.c" dialect.m \
  "${flags[@]}" -o routines

pattern='objc_msgSend\w*|_objc_msgForward\w*|method_invoke\w*|objc_\w*ReturnValue|objc_(messenger|forward|return)_\w*'
names() { nm --just-symbols "$@" "$PREFIX/lib/libobjc.so" | grep -Ex "$pattern"; }
mapfile -t exported < <(names --dynamic)
ROUTINES=$(names) gdb --batch --nx --command "$(dirname "$0")/parts/backtraces.gdb" \
  --args ./routines "${exported[@]}" >log 2>&1 || { tail log >&2; exit 1; }
