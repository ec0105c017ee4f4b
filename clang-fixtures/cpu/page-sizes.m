/* Block methods, the only code that the runtime makes, and pools work with each size of page, and
 * no memory is writable and executable at once. */
// test-needs: blocks
// test-matrix: few
// test-case: usual
// test-case: 16384
// test-needs: aarch64
// test-emulator-flags: -p 16384
// test-case: 65536
// test-needs: aarch64
// test-emulator-flags: -p 65536
#include "root.h"

enum { METHODS = 10000 };

static void no_writable_code(void *address)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	unsigned long start, end;
	char access[5];
	while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &start, &end, access) == 3)
		if (start <= (uintptr_t)address && (uintptr_t)address < end) CHECK_EQ(access[1], '-');
	fclose(maps);
}

int main(int argc UNUSED, char **argv)
{
	long wanted = atol(argv[1]);
	if (wanted && wanted != sysconf(_SC_PAGESIZE)) SKIP("this machine cannot give pages of that size");

	static IMP methods[METHODS];
	POOL {
		for (long i = 0; i < METHODS; i++) {
			Root *object = [[Root new] autorelease];
			methods[i] = imp_implementationWithBlock(^(id self UNUSED, long n) { return object->alive + i + n; });
		}
	}
	no_writable_code((void *)methods[METHODS - 1]);
	for (long i = 0; i < METHODS; i++) {
		CHECK_EQ(((long (*)(id, SEL, long))(void *)methods[i])(nil, @selector(init), 1), ALIVE + i + 1);
		EXPECT(imp_removeBlock(methods[i]));
	}
	CHECK_EQ(live, 0);
	return 0;
}
