#!/bin/bash
# Every messenger starts with a BTI landing pad, and a send that finds its method in the first
# bucket takes at most 17 instructions, none of which uses the stack.
# test-needs: aarch64
set -euo pipefail
library=$PREFIX/lib/libobjc.so

# Prints the first instructions at a symbol's address, which an alias may share.
instructions() {
  local start
  start=0x$("${CROSS}nm" --dynamic "$library" | awk -v name="$1" '$3 == name { print $1 }')
  "${CROSS}objdump" --disassemble --no-show-raw-insn --no-addresses \
    "--start-address=$start" "--stop-address=$((start + 256))" "$library" | sed -n 's/^\t//p'
}

fail() { echo "$1:"; cat code.txt; exit 1; } >&2

while read -r name; do
  instructions "$name" >code.txt
  [[ $(head -n 1 code.txt) =~ ^(bti|paciasp) ]] || fail "$name has no landing pad"
done < <(grep -E '^(objc_msgSend|_objc_msgForward|method_invoke)' "$ROOT/packaging/exports/libobjc.txt")

for name in objc_msgSend objc_msgSend_stret; do
  instructions "$name" | sed -n '1,/^br\t/p' >code.txt
  (($(wc -l <code.txt) <= 17)) || fail "$name takes too many instructions"
  ! grep -Eq '\bsp\b|^(b|bl|blr|ret)(\s|$)' code.txt || fail "$name leaves the straight path or uses the stack"
done
