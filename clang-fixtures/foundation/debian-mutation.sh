#!/bin/bash
# Debian's Foundation replaces GCC's objc_enumerationMutation with one that raises an exception. That
# stays so on our runtime, and a program without the Foundation still reaches its own handler.
# test-needs: native
set -euo pipefail
if [[ ! -e /usr/include/GNUstep/Foundation/Foundation.h ]]; then
  echo "libgnustep-base-dev is not installed"
  exit 77
fi
cat >program.m <<'END'
#include <objc/runtime.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef GNUSTEP
#import <Foundation/Foundation.h>
#endif

static void handle(id collection)
{
	printf("handler %d\n", collection != nil);
	exit(0);
}

int main(void)
{
	objc_setEnumerationMutationHandler(handle);
#ifdef GNUSTEP
	[NSAutoreleasePool new];
	NSMutableArray *list = [NSMutableArray arrayWithObjects:@"a", @"b", nil];
	@try {
		for (id each in list) [list addObject:each];
	} @catch (NSException *caught) {
		puts([[caught name] UTF8String]);
	}
#else
	objc_enumerationMutation(objc_getClass("Object"));
#endif
	return 0;
}
END
compile() { gcc -std=gnu11 -Wall -Wextra -Werror -fobjc-exceptions program.m "$@" -lobjc; }
compile -DGNUSTEP -isystem /usr/include/GNUstep -fconstant-string-class=NSConstantString -lgnustep-base -o with
compile -o without

for setting in LD_PRELOAD= "LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc" "LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6"; do
  [[ $(env "$setting" ./with) == NSGenericException ]]
  [[ $(env "$setting" ./without) == "handler 1" ]]
done
