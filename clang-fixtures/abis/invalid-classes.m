/* Debian's Foundation allocates objects itself, gives them their class over whatever was there,
 * and sets an invalid class before freeing them. object_setClass follows neither pointer. */
#include "root.h"
#include <sys/mman.h>

#define DEAD ((Class)(uintptr_t)0xdeadface)

@interface Thing : Root @end
@implementation Thing
- (int)answer { return 42; }
@end

int main(void)
{
	/* Nothing before the object can be read. */
	long page = sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
	id object = (id)(void *)(pages + page);

	static char key;
	const int fills[] = { 0, 0xa8, 0xff };
	for (int i = 0; i < 6; i++) {
		memset(pages + page, fills[i % 3], 16);
		object_setClass(object, [Thing class]);
		CHECK_EQ([object answer], 42);
		/* From here on the runtime has associations to keep track of. */
		if (i == 2) {
			objc_setAssociatedObject(object, &key, object, OBJC_ASSOCIATION_ASSIGN);
			objc_removeAssociatedObjects(object);
		}
		CHECK_EQ(object_setClass(object, DEAD), [Thing class]);
		CHECK_EQ(*(Class *)(void *)object, DEAD);
		object_setClass(object, [Thing class]);
		CHECK_EQ([object answer], 42);
	}
	return 0;
}
