#!/bin/bash
# Debian's Foundation replaces GCC's objc_enumerationMutation with one that raises an exception. That
# stays so on our runtime, and a program that does not link the Foundation first reaches its own handler.
# test-needs: native
set -euo pipefail
if [[ ! -e /usr/include/GNUstep/Foundation/Foundation.h ]]; then
  echo "libgnustep-base-dev is not installed"
  exit 77
fi
cat >program.m <<'END'
#include <dlfcn.h>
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

int main(int count, char **arguments)
{
	if (count > 1 && !dlopen(arguments[1], RTLD_NOW)) return 1;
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
foundation=(-DGNUSTEP -isystem /usr/include/GNUstep -fconstant-string-class=NSConstantString -lgnustep-base)
compile "${foundation[@]}" -o with
compile -lobjc "${foundation[@]}" -o behind
compile -o without
compile "${foundation[@]}" -shared -fPIC -Dmain=run -o plugin.so
gcc -shared -x c /dev/null -Wl,--no-as-needed,-rpath,"$PREFIX/lib" -L"$PREFIX/lib" -lobjc -o needs-ours.so
gcc -x c - -o host <<'END'
#include <dlfcn.h>
int main(void) { return ((int (*)(int, char **))dlsym(dlopen("./plugin.so", RTLD_NOW), "run"))(0, 0); }
END

preload=LD_PRELOAD=$PREFIX/lib/libobjc.so.4.6
for way in LD_PRELOAD= "LD_LIBRARY_PATH=$PREFIX/lib/libobjc-rs/gcc" "$preload" "$PREFIX/bin/objc-run"; do
  echo "With $way"
  [[ $(env "$way" ./with) == NSGenericException ]]
  [[ $(env "$way" ./host) == NSGenericException ]]
  [[ $(env "$way" ./behind) == "handler 1" ]]
  [[ $(env "$way" ./without) == "handler 1" ]]
done
[[ $(env "$preload" ./with ./needs-ours.so) == NSGenericException ]]
