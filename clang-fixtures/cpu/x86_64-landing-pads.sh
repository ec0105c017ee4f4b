#!/bin/bash
# Every messenger, and every routine that a lookup can give as a method, starts with endbr64.
# test-needs: x86_64
set -euo pipefail
library=$PREFIX/lib/libobjc.so

pattern=' (objc_msgSend\w*|_objc_msgForward\w*|method_invoke\w*|objc_return_\w*)$'
"${CROSS}nm" "$library" | grep -E "$pattern" >routines.txt
grep -q objc_return_ routines.txt

while read -r address _ name; do
  "${CROSS}objdump" --disassemble "--start-address=0x$address" "--stop-address=$((0x$address + 4))" "$library" >code.txt
  grep -q endbr64 code.txt || { echo "$name has no landing pad" >&2; exit 1; }
done <routines.txt
