/* A process that needs both libobjc.so.4.6 and GCC's libobjc.so.4 gets one runtime: either both
 * names lead to one file, or GCC's library is loaded too and registers its classes with ours. */
// test-library: prebuilt parts/built-for-gcc.m compiler=gcc
// test-library-flags: -Wl,--no-as-needed -l:libobjc.so.4
// test-case: library-path
// test-env: LD_LIBRARY_PATH={prefix}/lib/libobjc-rs/gcc
// test-case: preload
// test-env: LD_PRELOAD={prefix}/lib/libobjc.so.4.6
#define _GNU_SOURCE
#include "root.h"
#include <dlfcn.h>

@interface Root (Prebuilt)
+ (Class)find:(const char *)name;
@end

int main(int argc UNUSED, char **argv)
{
	void *ours = dlopen("libobjc.so.4.6", RTLD_NOW | RTLD_NOLOAD);
	void *gcc = dlopen("libobjc.so.4", RTLD_NOW | RTLD_NOLOAD);
	EXPECT(ours && gcc);
	CHECK_EQ(ours == gcc, !strcmp(argv[1], "library-path"));
	EXPECT([objc_lookUpClass("Prebuilt") find:"Root"] == [Root class]);
	EXPECT([objc_lookUpClass("Prebuilt") find:"Object"]);
	return 0;
}
