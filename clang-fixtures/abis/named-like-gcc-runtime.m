/* A library whose file name merely looks like that of GCC's runtime has its classes loaded. */
// test-needs: gcc-abi
// test-plugin: libobjc.so.extras self -DPLUG_IN
#include "check.h"
#include <dlfcn.h>
#include <objc/runtime.h>

#ifdef PLUG_IN
__attribute__((objc_root_class))
@interface Extra { Class isa; } @end
@implementation Extra @end
#else
int main(void)
{
	if (!dlopen("./libobjc.so.extras.so", RTLD_NOW)) FAIL("%s", dlerror());
	EXPECT(objc_lookUpClass("Extra"));
	return 0;
}
#endif
