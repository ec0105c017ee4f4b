#!/bin/bash
# A program linked against GCC's libobjc throws and catches on this one when it is preloaded.
set -euo pipefail
if [[ $("${CROSS}gcc" -print-file-name=libobjc.so) != /* ]]; then
  echo "GCC's Objective-C runtime is not installed"
  exit 77
fi
cat >program.m <<'END'
#include <objc/Object.h>
#include <objc/runtime.h>
#include <stdio.h>

@interface Fault : Object @end
@implementation Fault @end

int main(void)
{
	id fault = class_createInstance(objc_getClass("Fault"), 0);
	@try {
		@try { @throw fault; } @finally { puts("finally"); }
	} @catch (Object *caught) {
		puts(class_getName(object_getClass(caught)));
		fflush(stdout);
		@throw;
	}
}
END
"${CROSS}gcc" -fobjc-exceptions program.m -lobjc -o program

preload=LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6
read -ra launcher <<<"${EMULATOR:+$EMULATOR -E}"
ulimit -c 0
{ "${launcher[@]:-env}" "$preload" ./program >output && exit 1; } 2>errors
[[ $(<output) == $'finally\nFault' ]]
grep -q 'uncaught exception of class Fault' errors
