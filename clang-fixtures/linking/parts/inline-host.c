#include "check.h"
#include <dlfcn.h>

int main(void)
{
	void *plugin = dlopen("./plugin.so", RTLD_NOW);
	CHECK(plugin, "%s", dlerror());
	CHECK_EQ(((int (*)(void))dlsym(plugin, "answer"))(), 42);
}
