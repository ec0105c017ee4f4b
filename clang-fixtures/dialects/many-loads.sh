#!/bin/bash
# GCC's order of +load methods costs about as much as libobjc2's, however many categories there are.
# test-needs: native
set -euo pipefail
read -ra compiler <<<"$CLANG -w -fobjc-runtime=gcc -I$PREFIX/include"
{
  echo '@interface Root { Class isa; } @end @implementation Root @end'
  for ((i = 0; i < 3000; i++)); do
    echo "@interface C$i : Root @end @implementation C$i + (void)load {} @end @implementation C$i (X) + (void)load {} @end"
  done
} >classes.m
cat >main.m <<'END'
#include <objc/runtime.h>
#include <stdio.h>
#include <time.h>
int main(void) { printf("%ld\n", (long)clock()); }
END
"${compiler[@]}" -c classes.m

least_time() {
  "${compiler[@]}" -DOBJC_DIALECT="OBJC_DIALECT_$1" main.m classes.o -L"$PREFIX/lib" -Wl,-rpath,"$PREFIX/lib" -lobjc -o program
  for _ in 1 2 3 4 5; do ./program; done | sort -n | sed -n 1p
}
gcc=$(least_time GCC) gnustep=$(least_time GNUSTEP)
echo "GCC's order took $gcc microseconds, and libobjc2's $gnustep"
((gcc < 3 * gnustep))
