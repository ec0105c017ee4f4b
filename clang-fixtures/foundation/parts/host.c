/* Stands for a packaged program that loads a plug-in. */
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments)
{
	void *plug_in = dlopen(arguments[count - 1], RTLD_NOW);
	int (*run)(int, char **) = plug_in ? dlsym(plug_in, "run_plug_in") : NULL;
	if (!run) fprintf(stderr, "%s\n", dlerror());
	return run ? run(1, arguments) : 1;
}
